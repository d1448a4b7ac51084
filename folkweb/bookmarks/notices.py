"""Telling someone what a change did."""

from django.contrib import messages
from django.http import HttpRequest

from folkweb.bookmarks.models import Undo


def offer_undo(request: HttpRequest, text: str, undo: Undo) -> None:
    """Show the text on the next page, with a button that takes the change back if there was any."""
    messages.success(request, text, extra_tags=str(undo.pk) if undo.count else "")
