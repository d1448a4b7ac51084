"""What a stored site holds, in terms that every release can give. Adapt the code, never what it prints."""

import json

PASSWORD = "a stored password"
READ = """
import json
from folkweb.exchange.exporting import export
from folkweb.exchange.formats import WRITERS
from hierarchy.filing import outline_of

def tree(owner):
    return [
        [topic.label, [[tag.name for tag in leaf.tags] for each in topic.descriptors for leaf in each.leaves]]
        for topic in outline_of(owner).topics
    ]

fields = "user url tags title description notes time modified public unread archived".split()
lines = "".join("".join(export(user, WRITERS["jsonl"])) for user in User.objects.order_by("pk")).splitlines()
print(json.dumps({
    "accounts": list(User.objects.order_by("pk").values_list("username", "is_superuser", "hides_dot_tags")),
    "bookmarks": [[json.loads(line).get(name) for name in fields] for line in lines],
    "trees": [tree(None), tree(User.objects.get(is_superuser=True))],
    "settings": [Site.load().intranet_hosts, TreeSettings.load().topics, SuggestionSettings.load().budget],
    "links": [each.digest for model in (Invitation, ResetLink) for each in model.objects.all()],
    "scores": list(Score.objects.values_list("f1", flat=True)),
    "rebuilds": list(Rebuild.objects.values_list("cause", flat=True)),
    "jobs": list(Job.objects.order_by("pk").values_list("title", "state")),
}))
"""


def contents(site):
    return json.loads(site.python(READ))
