from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from folkweb.accounts import views

urlpatterns = [
    path("accounts/login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/join/<slug:token>/", views.join, name="join"),
]
