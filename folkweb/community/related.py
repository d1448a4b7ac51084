"""FolkRank's answers as pages: what is related to a tag, person or link, and "For you".

No page waits for an answer. With htmx its part of the page asks again until there is one; without, it has a
page of its own that reloads.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from folkweb.accounts.access import MemberRequest, for_visitors
from folkweb.accounts.models import User
from folkweb.bookmarks.listing import PAGE, page_number, savers
from folkweb.jobs.models import Job
from folkweb.templating import url, with_query
from hierarchy.answers import Answer, answer_of
from hierarchy.questions import Question, ask
from hierarchy.subjects import person_named, public_link, tag_named

MOST_TRIES = 25


@for_visitors
def tag(request: HttpRequest) -> HttpResponse:
    subject = tag_named(request.GET.get("name", ""))
    question = Question(tags=(subject.id,), tagged_only=True)
    return _page(request, "related", question, subject=(f"#{subject.name}", url("tag", name=subject.name)))


@for_visitors
def person(request: HttpRequest) -> HttpResponse:
    user = person_named(request.GET.get("name", ""))
    subject = user.username, url("person", name=user.username)
    return _page(request, "related", Question(users=(user.pk,)), subject=subject)


@for_visitors
def link(request: HttpRequest, link: int) -> HttpResponse:
    question = Question(links=(public_link(link),))
    return _page(request, "related", question, subject=("this link", url("link", link)))


def for_you(request: MemberRequest) -> HttpResponse:
    return _page(request, "for_you", Question(for_asker=True, tagged_only=True))


@never_cache
def _page(request: HttpRequest, template: str, question: Question, **context: Any) -> HttpResponse:
    asker = request.user if isinstance(request.user, User) else None
    job, tries = ask(question, asker), page_number(request.GET.get("try", ""))
    answer = _worth_showing(answer_of(job), question, asker) if job and job.state == Job.State.DONE else None
    waiting = (job is None or job.active) and tries < MOST_TRIES
    address, brief = with_query(request.path, name=request.GET.get("name")), int("brief" in request.GET)
    context |= {
        "answer": answer,
        "savers": savers([each.link for each in answer.links]) if answer else {},
        "address": address,
        "brief": brief,
        "again": with_query(address, brief=brief, **{"try": tries + 1}) if waiting else "",
        "delay": 150 * tries if job else 2000,
        "part": "HX-Request" in request.headers,
    }
    return render(request, f"community/{template}.html", context)


def _worth_showing(answer: Answer, question: Question, asker: User | None) -> Answer:
    """Without the subject itself, and without what has nothing to do with it.

    A negative score says so, except of a person or link that is known to have one of the tags.
    """
    least = float("-inf") if question.tagged_only else 0
    known = (asker.pk,) if asker and question.for_asker else question.users
    return Answer(
        [tag for tag in answer.tags if tag.score > 0 and tag.id not in question.tags],
        [user for user in answer.users if user.score > least and user.id not in known],
        [link for link in answer.links if link.score > least and link.link not in question.links][:PAGE],
    )
