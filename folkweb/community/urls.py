from django.urls import path

from folkweb.community import views

urlpatterns = [
    path("explore", views.explore, name="explore"),
    path("person", views.person, name="person"),
    path("tag", views.tag, name="tag"),
    path("links/<id:link>/", views.link, name="link"),
    path("leaves/<id:anchor>/bookmarks", views.leaf_bookmarks, name="leaf-bookmarks"),
]
