graph: slack.yaml
cases:
  - name: the output posts a plain answer
    models: &answers {desk: [{text: All <!here> is well.}]}
    replies:
      out:
        - body: {ok: true, ts: "1.2"}
          request_contains: [POST https://slack.com/api/chat.postMessage, All &lt;!here&gt; is well., '"parse":"none"']
    expect: {effects: [{node: out, channel: "#ops", status: delivered}], that: [nodes.out.ts == "1.2"]}

  - name: the terminal tool stands in for the output
    models: {desk: [{calls: [{tool: tell, args: {text: Done.}}]}]}
    replies: {tell: [&posted {body: {ok: true, ts: "1.2"}}]}
    expect: {nodes: {out: superseded}, that: [nodes.out.ts == "1.2"]}

  - name: a model's post is approved first, and the model learns its ts
    models: {desk: [{calls: [{tool: note}]}, {text: Done., request_contains: ts is 1.2}]}
    decisions: {note: [approve]}
    replies: {note: [{body: {ok: true, ts: "1.2"}, request_lacks: thread_ts}], out: [*posted]}
    expect: {status: succeeded}

  - name: a refusal is final, and says what to do
    models: *answers
    replies: {out: [{body: {ok: false, error: not_in_channel}}]}
    expect:
      error: {code: slack_error, message: Slack answered not_in_channel; invite the app to the channel}
      effects: [{status: failed}]

  - name: a rate limit is waited out, under either status
    models: *answers
    replies:
      out:
        - {status: 429, headers: {Retry-After: 20}, body: {ok: false, error: ratelimited}}
        - {headers: {Retry-After: 25}, body: {ok: false, error: ratelimited}}
        - *posted
    expect: {status: succeeded, that: ['date(last(events).at) >= date("2025-01-06T09:00:45Z")']}

  - name: what may have been posted is not posted again
    runs:
      - {models: *answers, replies: {out: [{body: {ok: false, error: fatal_error}}]}, expect: &doubt {status: waiting, effects: [{status: in_doubt}]}}
      - {models: *answers, replies: {out: [{body: {ok: false, error: never_heard_of}}]}, expect: *doubt}
      - {models: *answers, replies: {out: [{body: <html>A proxy's page</html>}]}, expect: *doubt}
      - {models: *answers, replies: {out: [{status: 500}]}, expect: *doubt}
      - {models: *answers, replies: {out: [{error: cut}]}, expect: *doubt}
