"""The explorer and /docs behind a real nginx, under a path prefix."""

import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  server {{
    listen 127.0.0.1:{port};
    location /slash/ {{ proxy_pass {service}/; }}
    location /bare {{ proxy_pass {service}/; }}
    location /rewritten {{ rewrite ^/rewritten/?(.*)$ /$1 break; proxy_pass {service}; }}
  }}
}}
"""


@pytest.fixture(scope="module")
def proxy(small_models, tmp_path_factory, free_port, wait_for):
    if not NGINX:
        pytest.skip("nginx is not installed")
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    (folder / "nginx.conf").write_text(CONFIGURATION.format(port=port, service=small_models.base_url))

    def is_up():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(is_up)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def test_the_page_works_with_and_without_the_final_slash(page, card, proxy):
    for prefix in ("slash/", "slash", "bare", "rewritten"):
        page.goto(f"{proxy}/{prefix}?view=terms#eagle,bird")
        expect(card("Hierarchy").locator("ul ul li")).to_contain_text("eagle")
        assert page.url == f"{proxy}/{prefix.rstrip('/')}/?view=terms#eagle,bird"


def test_the_api_documentation_runs_its_example(page, proxy):
    page.goto(f"{proxy}/slash/docs/")
    page.locator('[data-path="/similar"]').click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("neighbours")
