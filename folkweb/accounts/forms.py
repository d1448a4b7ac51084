from django.contrib.auth.forms import UserCreationForm

from folkweb.accounts.models import User


class JoinForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Shown beside your public bookmarks. Letters, digits and @ . + - _"}
