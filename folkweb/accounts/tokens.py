"""API tokens."""

from folkweb.accounts.models import ApiToken, User


def create_token(*, user: User, name: str) -> str:
    """The new token, which can't be read again."""
    return ApiToken(user=user, name=name).issue()


def revoke_token(*, user: User, token_id: int) -> bool:
    """False if this person has no such token."""
    return bool(user.api_tokens.filter(pk=token_id).delete()[0])


def user_for_token(token: str) -> User | None:
    """The active account that this token acts as, in one query."""
    return User.objects.filter(api_tokens__digest=ApiToken.digest_of(token), is_active=True).first()
