INSERT INTO repositories (id, full_name, installation_id, private, default_branch, caught_up_to)
VALUES (1, 'team/llvm-project', 10, false, 'main', '2026-01-01 00:00:00.000000');

INSERT INTO deliveries (guid, event, received_at)
VALUES ('guid', 'pull_request', '2026-01-01 00:00:00.000000');

INSERT INTO jobs (kind, repository_id, number, requests, head_sha, attempts, run_at)
VALUES ('pull', 1, 7, 2, 'abc', 0, '2026-01-01 00:00:00.000000');

INSERT INTO pulls (repository_id, number, title, author, state, draft, head_sha, review, saved_at)
VALUES (1, 7, 'Add foo', 'alice', 'open', false, 'abc',
  '{"intrinsics": [{"name": "foo", "issue_url": null, "manual_steps": [], "notes": [],
                    "steps": [{"id": "dxil-op", "state": "done", "reason": "", "in_change": true,
                               "evidence": [{"path": "DXIL.td", "line": 3, "symbol": "Foo"}]}]}],
    "findings": [{"rule": "dxil-op-name", "severity": "warning", "path": "DXIL.td", "line": 3,
                  "message": "Rename it.", "subject": "opcode 1", "related": [], "functions": [],
                  "suggestion": {"start_line": 3, "end_line": 3, "text": "def Bar"}}],
    "notes": []}',
  '2026-01-01 00:00:00.000000');

INSERT INTO outcomes (repository_id, number, finding, rule, outcome)
VALUES (1, 7, 'key', 'dxil-op-name', 'open');

INSERT INTO commands (repository_id, number, comment_id, author, text, accepted)
VALUES (1, 7, 5000000000, 'bob', '/hlsl-check skip spv-test later', true);

INSERT INTO objects (key, used_at, size, content)
VALUES ('sha', '2026-01-01 00:00:00.000000', 4, 'text');
