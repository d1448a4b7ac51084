from django.urls import path
from django.views.generic import RedirectView

from folkweb.preferences import operations, views

urlpatterns = [
    path("settings", views.privacy, name="settings"),
    path("settings/password", views.password, name="settings-password"),
    path("settings/tokens", views.api_tokens, name="settings-tokens"),
    path("settings/tokens/<id:token_id>/revoke", views.revoke_token, name="revoke-token"),
    path("settings/delete", views.delete_account, name="settings-delete"),
    path("operations/people/", operations.everyone, name="operations-people"),
    path("operations/people/<id:user_id>/", operations.person, name="operations-person"),
    path(
        "operations/invitations/<id:invitation_id>/revoke",
        operations.revoke_invitation,
        name="revoke-invitation",
    ),
    path("operations/changes/<id:job_id>/retry", operations.retry, name="retry-change"),
    path("operations/site/", operations.site, name="operations-site"),
    # Django's own form would let the old password be guessed without limit.
    path("admin/password_change/", RedirectView.as_view(pattern_name="settings-password")),
]
