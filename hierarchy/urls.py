from django.urls import path

from hierarchy import operations, views

urlpatterns = [
    path("", views.front, name="front"),
    path("topics/<id:anchor>/", views.topic, name="topic"),
    path("descriptors/<id:anchor>/", views.descriptor, name="descriptor"),
    path("leaves/<id:anchor>/", views.leaf, name="leaf"),
    path("find", views.find, name="find"),
    path("operations/", operations.operations, name="operations"),
]
