<?xml version="1.0" encoding="UTF-8"?>
<posts user="ann" total="99">
<post href="https://example.org/cafe" time="2023-11-14T22:13:20Z" description="Café crème" extended="Strong" tag="food drink" toread="yes"/>
<post href="https://example.org/tea?a=1&amp;b=2" description="" tag="" shared="yes" private="yes"/>
</posts>
