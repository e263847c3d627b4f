"""The MCP Apps that the standard's makers publish, from their servers to a caught edit."""

import shlex

import pytest


def copy(project, node_modules, server, tool):
    script = node_modules / f"@modelcontextprotocol/server-{server}/dist/index.js"
    command = shlex.join(["node", str(script), "--stdio"])
    result = project.command("new", "--mcp", command, "--call", tool)
    assert result.returncode == 0, result.stdout + result.stderr
    (component,) = project.build().values()
    return {preview["view"]: preview["id"] for preview in component["previews"]}


@pytest.mark.parametrize(
    ("server", "tool", "shown"),
    [
        ("basic-react", "get-time", "code:has-text('Z')"),
        ("budget-allocator", "get-budget-data", "text=Engineering"),
        ("cohort-heatmap", "get-cohort-data", "text=M3"),
        ("scenario-modeler", "get-scenario-data", "select:has-text('Bootstrapped')"),
    ],
)
def test_a_published_app_draws_its_result_and_an_edit_is_caught(
    project, node_modules, server, tool, shown
):
    ready = copy(project, node_modules, server, tool)["ready"]
    folder = f"gallery/{tool.replace('-', '_')}"
    # The step fails unless the app has drawn the result.
    project.edit(
        f"{folder}/samples.yaml", "recorded:\n", f'recorded:\n  steps: [hover: "{shown}"]\n'
    )
    project.approve(ready)
    assert project.test("--all", ready).statuses == {ready: "same"}
    project.edit(f"{folder}/app.html", "</head>", "<style>* { letter-spacing: 1px }</style></head>")
    assert project.test(ready).statuses == {ready: "changed"}
