graph: gate.yaml
cases:
  - name: "gate: the same target and evidence is refused, however its arguments are written"
    models:
      fixer:
        - &deploy {calls: [{tool: deploy, args: {build: 1, to: a}}]}
        - calls: [{tool: deploy, args: '{ "to": "a", "build": 1 }'}]
        - {text: It is stuck., request_contains: [stale_evidence, "What was observed", disk full, tells the possible causes apart]}
    replies: {deploy: [&full {status: 422, body: disk full}]}
    expect:
      events: [&failed {type: effect.failed, node: deploy}, &stale {type: tool.refused, data: {error: {code: stale_evidence}}}]
      that: [nodes.fixer.counts.tool_calls == 1]

  - name: "gate: a changed target runs"
    models: {fixer: [*deploy, {calls: [{tool: deploy, args: {build: 1, to: b}}]}, &done {text: That is all.}]}
    replies: {deploy: [*full, {}]}
    expect: {events: [*failed, &sent {type: effect.delivered, node: deploy}]}

  - name: "gate: new evidence runs"
    models: {fixer: [*deploy, &logs {calls: [{tool: logs}]}, *deploy, *done]}
    replies: {deploy: [*full, {}], logs: [&freed {body: space was freed}]}
    expect: {events: [*failed, &read {type: tool.finished, node: logs}, *sent]}

  - name: "gate: burned evidence is refused, also when it is read again"
    models: {fixer: [*deploy, *logs, *deploy, *deploy, *logs, *deploy, *done]}
    replies: {deploy: [*full, *full], logs: [*freed, *freed]}
    expect: {events: [*failed, *read, *failed, *stale, *read, *stale]}

  - name: "gate: a copy under another name is refused, whatever its headers"
    models: {fixer: [*logs, *deploy, {calls: [{tool: mirror}, {tool: logs, args: {file: copy}}]}, *deploy, *done]}
    replies: {deploy: [*full], logs: [*freed, *freed], mirror: [{<<: *freed, headers: {X-Request-Id: "2"}}]}
    expect: {events: [*read, *failed, {type: tool.finished, node: mirror}, *stale]}

  - name: narration, a search and the judge's feedback are not evidence
    models:
      fixer: [*deploy, {text: I am sure that it is mended., calls: [{tool: tool_search, args: {query: logs}}]}, {text: "No."}, *deploy, *done]
    replies: {deploy: [*full]}
    expect: {events: [*failed, tool.searched, agent.rewriting, *stale]}

  - name: a write is evidence once
    models: {fixer: [*deploy, &restart {calls: [{tool: restart}]}, *deploy, *restart, *deploy, *done]}
    decisions: {restart: [approve, approve]}
    replies: {deploy: [*full, *full], restart: [{}, {}]}
    expect: {events: [*failed, effect.delivered, *failed, effect.delivered, *stale]}

  - name: a person's reply is evidence, and their silence is not
    models: {fixer: [*deploy, *restart, *deploy, *restart, *deploy, *done]}
    decisions: {restart: [timeout, {reject: I have cleared the disk.}]}
    replies: {deploy: [*full, {}]}
    expect: {events: [*failed, approval.decided, *stale, approval.decided, *sent]}

  - name: evidence is burned for one target, and still new to another
    models: {fixer: [*deploy, &other {calls: [{tool: deploy, args: {build: 2}}]}, *logs, *deploy, *other, *done]}
    replies: {deploy: [*full, *full, *full, {}], logs: [*freed]}
    expect: {events: [*read, *failed, *sent]}

  - name: a tool's own retries come before the gate
    models: {fixer: [*logs, *logs, *done]}
    replies: {logs: [{status: 503}, {status: 503}, {status: 503}]}
    expect: {events: [read.retried, read.retried, read.finished, *stale]}

  - name: a repeatable tool may poll
    models: {fixer: [&poll {calls: [{tool: poll}]}, *poll, *poll, *done]}
    replies: {poll: [{status: 404}, {status: 404}, {}]}
    expect: {that: [nodes.fixer.counts.tool_calls == 3]}

  - name: a terminal call meets the gate before the judge
    models: {fixer: [&close {calls: [{tool: close, args: {why: fixed}}]}, *close, *done]}
    replies: {close: [{status: 422}]}
    expect:
      that:
        - >-
          map(filter(events, .type in ["judge.scored", "effect.failed", "tool.refused"]), .type) ==
          ["judge.scored", "effect.failed", "tool.refused", "judge.scored"]
