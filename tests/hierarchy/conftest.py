import pytest

from hierarchy.building import build_here
from hierarchy.outline import site_outline
from tests.factories import community, import_posts


@pytest.fixture
def outline(db):
    import_posts(community(600))
    build_here(topics=4)
    return site_outline()
