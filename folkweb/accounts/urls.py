from django.contrib.auth.views import LogoutView
from django.urls import path

from folkweb.accounts import views

urlpatterns = [
    path("accounts/login/", views.sign_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/join/", views.sign_up, name="sign-up"),
    path("accounts/join/<slug:token>/", views.join, name="join"),
    path("accounts/reset/<slug:token>/", views.reset_password, name="reset-password"),
]
