-- The rows that release 0.5.0 wrote for an invented repository.

INSERT INTO repositories (id, full_name, installation_id, private, default_branch, caught_up_to, synced_to, paused_until, removed_at, untimed_pause_end, untimed_pause_repeats, sync_failure, scanned_branch, is_llvm, survey) VALUES
  (1, 'team/llvm-project', 10, false, 'main', '2026-01-01 00:00:00.000000', '2026-01-01 00:00:00.000000', NULL, NULL, NULL, NULL, NULL, 'main', true, NULL);

INSERT INTO pulls (repository_id, number, title, author, state, draft, head_sha, review, saved_at, base_branch, fingerprint, failure, failing_since) VALUES
  (1, 6, 'Add bar', 'bob', 'merged', false, 'dddddddddddddddddddddddddddddddddddddddd', '{"intrinsics": [{"name": "bar", "steps": [{"id": "builtin", "state": "done", "reason": "So.", "evidence": [{"path": "DXIL.td", "line": 3, "symbol": "Bar"}], "in_change": true}, {"id": "header", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "sema", "state": "not-needed", "reason": "So.", "evidence": [], "in_change": false}, {"id": "codegen", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "codegen-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "sema-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "dx-intrinsic", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "dxil-op", "state": "done", "reason": "So.", "evidence": [{"path": "DXIL.td", "line": 3, "symbol": "Bar"}], "in_change": true}, {"id": "dx-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-intrinsic", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-lowering", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}], "issue_url": null, "manual_steps": [], "notes": [], "overloads": [], "is_about_overloads": false, "matrix_steps": []}], "findings": [], "notes": [], "removed": []}', '2026-01-01 00:00:00.000000', 'main', 'print', NULL, NULL),
  (1, 7, 'Add foo', 'alice', 'open', false, 'cccccccccccccccccccccccccccccccccccccccc', '{"intrinsics": [{"name": "foo", "steps": [{"id": "builtin", "state": "done", "reason": "So.", "evidence": [{"path": "DXIL.td", "line": 3, "symbol": "Foo"}], "in_change": true}, {"id": "header", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "sema", "state": "not-needed", "reason": "So.", "evidence": [], "in_change": false}, {"id": "codegen", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "codegen-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "sema-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "dx-intrinsic", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "dxil-op", "state": "done", "reason": "So.", "evidence": [{"path": "DXIL.td", "line": 3, "symbol": "Foo"}], "in_change": true}, {"id": "dx-test", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-intrinsic", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-lowering", "state": "done", "reason": "So.", "evidence": [], "in_change": true}, {"id": "spv-test", "state": "waived", "reason": "So.", "evidence": [], "in_change": false}], "issue_url": null, "manual_steps": [], "notes": [], "overloads": [], "is_about_overloads": false, "matrix_steps": []}], "findings": [{"rule": "dxil-op-name", "severity": "warning", "path": "DXIL.td", "line": 3, "message": "Rename it.", "subject": "opcode 1", "suggestion": {"start_line": 3, "end_line": 3, "text": "def Bar"}, "related": [], "functions": ["foo"], "removed_lines": null}], "notes": [], "removed": ["gone"]}', '2026-01-01 00:00:00.000000', 'main', 'print', NULL, NULL),
  (1, 8, 'Tidy up', 'carol', 'open', true, 'eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee', NULL, '2026-01-01 00:00:00.000000', 'main', 'print', NULL, NULL);

INSERT INTO deliveries (guid, event, received_at, repository_id) VALUES
  ('guid', 'pull_request', '2026-01-01 00:00:00.000000', 1);

INSERT INTO jobs (kind, repository_id, number, requests, head_sha, attempts, run_at, lease, lease_until, error, failed_at, reason, news, advice, failing_since) VALUES
  ('pull', 1, 7, 1, 'cccccccccccccccccccccccccccccccccccccccc', 0, '2026-01-01 00:00:00.000000', NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL),
  ('scan', 1, 0, 1, NULL, 0, '2026-01-01 00:00:00.000000', NULL, NULL, 'GET /repos/team/llvm-project/branches/main: 403 Forbidden', '2026-01-01 00:00:00.000000', 0, NULL, NULL, '2026-01-01 00:00:00.000000');

INSERT INTO outcomes (repository_id, number, finding, rule, outcome) VALUES
  (1, 7, 'key', 'dxil-op-name', 'open'),
  (1, 6, 'key', 'dxil-op-class', 'fixed');

INSERT INTO commands (repository_id, number, comment_id, author, text, accepted) VALUES
  (1, 7, 5000000000, 'bob', '/hlsl-check skip spv-test later', true);

INSERT INTO objects (key, used_at, size, content) VALUES
  ('sha', '2026-01-01 00:00:00.000000', 4, 'text');

INSERT INTO scans (repository_id, commit_sha, release, scanned_at, revision, snapshot) VALUES
  (1, 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', '0.5.0', '2026-01-01 00:00:00.000000', 4, '{"commit":{"sha":"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb","at":"2025-12-01T00:00:00Z","subject":"Add bar"},"review":{"intrinsics":[{"name":"bar","steps":[{"id":"builtin","state":"wrong","reason":"So.","evidence":[{"path":"DXIL.td","line":3,"symbol":"Bar"}],"in_change":false},{"id":"header","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"sema","state":"not-needed","reason":"So.","evidence":[],"in_change":false},{"id":"codegen","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"codegen-test","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"sema-test","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"dx-intrinsic","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"dxil-op","state":"done","reason":"So.","evidence":[{"path":"DXIL.td","line":3,"symbol":"Bar"}],"in_change":false},{"id":"dx-test","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"spv-intrinsic","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"spv-lowering","state":"done","reason":"So.","evidence":[],"in_change":false},{"id":"spv-test","state":"done","reason":"So.","evidence":[],"in_change":false}],"issue_url":null,"manual_steps":[],"notes":[],"overloads":[{"element":"float","shape":"matrix","state":"done","reason":"So.","is_declared":true,"missing_sizes":[],"sema":"accepts","intrinsic":null,"op":null,"is_tested":true,"evidence":[],"in_change":false}],"is_about_overloads":false,"matrix_steps":[]},{"name":"foo","steps":[{"id":"builtin","state":"done","reason":"So.","evidence":[{"path":"DXIL.td","line":3,"symbol":"Foo"}],"in_change":false},{"id":"header","state":"partial","reason":"So.","evidence":[],"in_change":false},{"id":"sema","state":"not-needed","reason":"So.","evidence":[],"in_change":false},{"id":"codegen","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"codegen-test","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"sema-test","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"dx-intrinsic","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"dxil-op","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"dx-test","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"spv-intrinsic","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"spv-lowering","state":"missing","reason":"So.","evidence":[],"in_change":false},{"id":"spv-test","state":"unknown","reason":"So.","evidence":[],"in_change":false}],"issue_url":null,"manual_steps":[],"notes":[],"overloads":[],"is_about_overloads":false,"matrix_steps":[]}],"findings":[{"rule":"dxil-op-class","severity":"error","path":"DXIL.td","line":3,"message":"Use `binary`.","subject":"opcode 2","suggestion":null,"related":[{"path":"DXIL.td","line":1,"symbol":"binary"}],"functions":["bar"],"removed_lines":null}],"notes":["A note."],"removed":[]},"guides":{"foo":{"name":"foo","signatures":["float foo(float x)"],"issue_url":"https://example.invalid/issues/5","tasks":[{"step":"dxil-op","state":"missing","advice":"Add `Foo`.","examples":[{"path":"DXIL.td","line":3,"symbol":"Bar"}]}],"names":[{"role":"Builtin","symbol":"__builtin_hlsl_foo"}],"snippets":[{"caption":"The op.","path":"DXIL.td","line":9,"text":"def Foo : Op<1>","replaced_lines":2}],"obstacles":["It lacks a type."],"notes":["Mind the sign."],"sibling":{"name":"bar","closeness":0.5,"reason":"It has the same shape."},"overloads":[]}},"overload_plans":{"bar":[{"title":"Vectors","shapes":["vector"],"elements":["float"],"advice":[{"text":"Add them.","evidence":[]}],"snippets":[]}]}}');

INSERT INTO history (repository_id, position, commit_sha, committed_at, subject, changes, is_rescan, branch) VALUES
  (1, 0, 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', '2025-11-01 00:00:00.000000', 'Begin', '{"bar": "mmmmmmmmmmmm", "foo": "mmmmmmmmmmmm", "gone": "dddddddddddd"}', false, 'main'),
  (1, 1, 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', '2025-12-01 00:00:00.000000', 'Add bar', '{"gone": "", "bar": "ddnddddddddd", "foo": "dpnmmmmmmmmu"}', false, 'main'),
  (1, 2, 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', '2025-12-01 00:00:00.000000', 'Add bar', '{"bar": "ednddddddddd"}', true, 'main'),
  (1, 3, 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', '2025-12-01 00:00:00.000000', 'Add bar', '{"bar": "ednddddddddd--d-", "foo": "dpnmmmmmmmmu----"}', true, 'main');

INSERT INTO issue_links (number, function, updated_at) VALUES
  (5, 'foo', '2026-01-01 00:00:00.000000');

INSERT INTO pull_functions (repository_id, function, number) VALUES
  (1, 'foo', 7),
  (1, 'gone', 7),
  (1, 'bar', 6);

INSERT INTO write_turns (installation_id, booked_until) VALUES
  (10, '2026-01-01 00:00:00.000000');

INSERT INTO sessions (digest, expires_at) VALUES
  ('digest', '2026-01-15 00:00:00.000000');

INSERT INTO app_state (id, probed_at, log_read_to, webhook_status, webhook_checked_at) VALUES
  (1, '2026-01-01 00:00:00.000000', NULL, NULL, NULL);

INSERT INTO suspensions (installation_id, account, since) VALUES
  (11, 'other', '2026-01-01 00:00:00.000000');
