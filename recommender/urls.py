from django.urls import path

from recommender import views

urlpatterns = [path("suggest", views.suggest, name="suggest")]
