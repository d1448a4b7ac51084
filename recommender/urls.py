from django.urls import path

from recommender import operations, views

urlpatterns = [
    path("suggest", views.suggest, name="suggest"),
    path("review", views.review, name="review"),
    path("review/<id:bookmark_id>", views.accept, name="review-accept"),
    path("review/sure", views.accept_sure, name="review-sure"),
    path("operations/suggestions/", operations.operations, name="operations-suggestions"),
]
