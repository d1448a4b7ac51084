from django.urls import path

from hierarchy import arranging, downloads, operations, views

urlpatterns = [
    path("", views.front, name="front"),
    path("topics/<id:anchor>/", views.topic, name="topic"),
    path("descriptors/<id:anchor>/", views.descriptor, name="descriptor"),
    path("leaves/<id:anchor>/", views.leaf, name="leaf"),
    path("find", views.find, name="find"),
    path("tree/arrange", arranging.arrange_site, name="arrange"),
    path("tree/download", downloads.site_tree, name="tree-download"),
    path("my-topics", views.my_topics, name="my-topics"),
    path("my-topics/arrange", arranging.arrange_own, name="my-arrange"),
    path("my-topics/download", downloads.own_tree, name="my-tree-download"),
    path("operations/", operations.operations, name="operations"),
]
