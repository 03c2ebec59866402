version: 1
name: limits
description: Judged agents with a budget in tokens, a budget in dollars, and a fallback.
nodes:
  in: {type: input}
  route:
    type: switch
    settings: {cases: [{port: tokens, when: input.of == "tokens"}, {port: usd, when: input.of == "usd"}, {port: fallback, when: "true"}]}
  counted:
    type: agent
    settings: {model: m/x, prompt: Go., budget: {tokens: 100}, judge: {criteria: [{name: good}]}}
  priced:
    type: agent
    settings: {model: m/x, prompt: Go., budget: {usd: 0.01}, fallback: spare/y, judge: {model: m/strict, criteria: [{name: good}]}}
  backed:
    type: agent
    settings: {model: m/x, prompt: Go., provider_retries: 1, fallback: spare/y, timeout: 1m, judge: {criteria: [{name: good}]}}
  look: {type: http, settings: {description: Look., url: "https://look.example"}}
edges:
  - {from: in, to: route}
  - {from: route.tokens, to: counted}
  - {from: route.usd, to: priced}
  - {from: route.fallback, to: backed}
  - {from: look, to: counted.tools}
  - {from: look, to: priced.tools}
  - {from: look, to: backed.tools}
