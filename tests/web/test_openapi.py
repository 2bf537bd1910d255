import subprocess
import sys
from pathlib import Path


def test_schemathesis_finds_no_server_error_and_no_answer_off_the_description(served, tmp_path):
    served.play("buyin Ann 100; new; deal 3H; bet Ann 10 9; deal QS 9D")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    result = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/api/openapi.json"),
            *("--header", f"Cookie: faro_dealer={served.dealer.cookies['faro_dealer']}"),
            *("--checks", checks, "--phases", "examples,coverage,fuzzing", "--exclude-path", "/api/stream"),
            *("--exclude-path", "/api/events"),
            # These would end its login or write to any folder. tests/settings holds them to the description.
            *("--exclude-path-regex", "^/api/logout", "--exclude-name", "POST /api/settings"),
            *("--seed", "1", "--max-examples", "40", "--generation-database", "none", "--no-color"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr
    assert served.stranger.state()["seq"] > 6, "its commands never got past the login"
