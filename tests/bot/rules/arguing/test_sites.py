import pytest

from bot.rules.arguing.tiers import independent


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("www.example.com", "blog.example.com"),
        ("www.nhs.uk", "nhs.uk"),
        ("news.bbc.co.uk", "bbc.co.uk"),
        ("ana.github.io", "ben.github.io"),
        ("www.go.to", "blog.go.to"),
        ("wiki.corp.internal", "docs.corp.internal"),
    ],
)
def test_hosts_under_one_registered_domain_are_one_site(first, second):
    assert not independent(f"https://{first}/a", f"https://{second}/b")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("bbc.co.uk", "thetimes.co.uk"),
        ("one.ltd.uk", "two.ltd.uk"),
        ("one.qc.ca", "two.qc.ca"),
        ("one.internal", "two.internal"),
        ("192.0.2.1", "198.51.2.1"),
        ("[2001:db8::1]", "[2001:db8::2]"),
    ],
)
def test_different_registered_domains_are_independent(first, second):
    assert independent(f"https://{first}/a", f"https://{second}/a")
