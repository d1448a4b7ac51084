"""The trees and FolkRank in the REST API. Whoever mounts these routers sets `request.user`."""

import time
from datetime import timedelta

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Query, Router, Schema
from ninja.errors import AuthenticationError, HttpError

from folkweb.accounts.access import MemberRequest, may_browse
from folkweb.jobs.models import Job
from folkweb.jobs.running import run_queued
from hierarchy import answering, graph, schedule
from hierarchy.answers import Answer, answer_of
from hierarchy.export import as_json
from hierarchy.filing import outline_of
from hierarchy.outline import site_outline
from hierarchy.questions import ask
from hierarchy.subjects import MOST_SUBJECTS, question_about

PATIENCE_SECONDS, POLL_SECONDS = 8, 0.04

router, open_router = Router(tags=["topics"]), Router(tags=["topics"])


class RankedName(Schema):
    name: str
    score: float


class RankedLink(Schema):
    url: str
    title: str
    score: float


class TreeLeaf(Schema):
    name: str | None = Field(None, description="Only if a curator has named the leaf.")
    page: str
    tags: list[str]
    rare_tags: list[str]
    users: list[RankedName]
    links: list[RankedLink]


class TreeDescriptor(Schema):
    tag: str
    leaves: list[TreeLeaf]


class TreeTopic(Schema):
    label: list[str]
    page: str
    descriptors: list[TreeDescriptor]


class Tree(Schema):
    topics: list[TreeTopic]


class Subjects(Schema):
    tag: list[str] = Field([], max_length=MOST_SUBJECTS)
    user: list[str] = Field([], max_length=MOST_SUBJECTS)
    url: list[str] = Field([], max_length=MOST_SUBJECTS)


class Ranking(Schema):
    tags: list[RankedName]
    users: list[RankedName]
    links: list[RankedLink]


class Pending(Schema):
    detail: str


@open_router.get("/hierarchy/", response=Tree)
def site_tree(request: HttpRequest) -> HttpResponse:
    """The site's tree, with each leaf's ranked people and links."""
    if not may_browse(request):
        raise AuthenticationError
    return HttpResponse(as_json(site_outline()), content_type="application/json")


@router.get("/hierarchy/mine/", response=Tree)
def own_tree(request: MemberRequest) -> HttpResponse:
    """One's own tree, which lists no people. It has no topics until first built, which asking starts."""
    schedule.note_visit(request.user)
    return HttpResponse(as_json(outline_of(request.user)), content_type="application/json")


@router.get("/rank/", response={200: Ranking, 202: Pending})
def rank(request: MemberRequest, subjects: Query[Subjects]) -> Answer | HttpResponse:
    """FolkRank for any mix of public tags, people and links. Each parameter may repeat."""
    if not (subjects.tag or subjects.user or subjects.url):
        raise HttpError(400, "Give at least one tag, user or url.")
    question = question_about(tags=subjects.tag, users=subjects.user, urls=subjects.url)
    if (job := ask(question, request.user, leeway=timedelta())) is None:
        raise HttpError(429, "Your earlier rankings are still being worked out.")
    if job.active and graph.is_small():
        run_queued(job.pk, answering.answer)  # Quicker than waking a worker.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (job := Job.objects.get(pk=job.pk)).active:
        if time.monotonic() > deadline:
            detail = {"detail": "The ranking is being worked out. Ask again."}
            return JsonResponse(detail, status=202, headers={"Retry-After": "1"})
        time.sleep(POLL_SECONDS)
    if job.state == Job.State.FAILED:
        raise HttpError(503, "The ranking failed.")
    return answer_of(job)
