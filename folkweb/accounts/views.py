from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from folkweb.accounts import services
from folkweb.accounts.forms import JoinForm


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = services.open_invitations(token).first()
    if invitation is None:
        return render(request, "accounts/link_used.html", status=404)
    form = JoinForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            services.accept_invitation(invitation=invitation, user=user)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("front")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
