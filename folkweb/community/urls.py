from django.urls import path

from folkweb.community import feeds, related, views

urlpatterns = [
    path("explore", views.explore, name="explore"),
    path("person", views.person, name="person"),
    path("tag", views.tag, name="tag"),
    path("links/<id:link>/", views.link, name="link"),
    path("person/related", related.person, name="person-related"),
    path("tag/related", related.tag, name="tag-related"),
    path("links/<id:link>/related", related.link, name="link-related"),
    path("for-you", related.for_you, name="for-you"),
    path("leaves/<id:anchor>/bookmarks", views.leaf_bookmarks, name="leaf-bookmarks"),
    path("feeds/person", feeds.person, name="person-feed"),
    path("feeds/tag", feeds.tag, name="tag-feed"),
    path("feeds/leaves/<id:anchor>", feeds.leaf, name="leaf-feed"),
]
