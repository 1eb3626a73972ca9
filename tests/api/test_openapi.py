"""Generated requests, valid and not, get no 5xx and no answer that the OpenAPI document does not promise."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Ids of the worked example, so that requests reach beyond "not found".
CONFIG = """
[[operations]]
include-method = "GET"
parameters = { "path.user_id" = "007", "path.venue_id" = "v02" }
"""


def schemathesis(api, folder, *arguments):
    (folder / "schemathesis.toml").write_text(CONFIG)
    program = Path(sys.executable).with_name("schemathesis")
    command = [program, "run", f"{api.base_url}/openapi.json", "--checks", CHECKS, "--seed", "1", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, "\n".join(
        line[:300] for line in (result.stdout + result.stderr).splitlines()
    )


def test_generated_requests(example, api, tmp_path):
    schemathesis(api, tmp_path, "--phases", "examples,fuzzing", "--max-examples", "20")


@pytest.mark.long
def test_generated_requests_at_length(example, api, tmp_path):
    schemathesis(api, tmp_path, "--max-examples", "150")
