from django.urls import path

from folkweb.community import feeds, views

urlpatterns = [
    path("explore", views.explore, name="explore"),
    path("person", views.person, name="person"),
    path("tag", views.tag, name="tag"),
    path("links/<id:link>/", views.link, name="link"),
    path("leaves/<id:anchor>/bookmarks", views.leaf_bookmarks, name="leaf-bookmarks"),
    path("feeds/person", feeds.person, name="person-feed"),
    path("feeds/tag", feeds.tag, name="tag-feed"),
    path("feeds/leaves/<id:anchor>", feeds.leaf, name="leaf-feed"),
]
