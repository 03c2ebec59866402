version: 1
name: gate
description: An agent whose calls fail, and the checks that it can make in between.
nodes:
  in: {type: input}
  fixer:
    type: agent
    settings:
      model: m/x
      prompt: Get the build out.
      discovery_first: true
      judge: {criteria: [{name: full, description: Is a sentence., rule: len(candidate.text) > 5}]}
  deploy:
    type: http
    settings: {description: Deploy a build., parameters: &any {type: object}, method: POST, url: "https://ci.example/deploys", body: "{{ args }}", approval: never}
  logs: {type: http, settings: {description: Read the logs., parameters: *any, url: "https://ci.example/logs"}}
  mirror: {type: http, settings: {description: Read a copy of the logs., url: "https://mirror.example/logs"}}
  restart: {type: http, settings: {description: Restart the host., method: POST, url: "https://ci.example/restart", repeatable: true}}
  poll: {type: http, settings: {description: See if it is up., url: "https://ci.example/health", repeatable: true}}
  close: {type: http, settings: {description: Close the ticket., terminal: true, method: POST, url: "https://ci.example/close", approval: never}}
edges:
  - {from: in, to: fixer}
  - {from: deploy, to: fixer.tools}
  - {from: logs, to: fixer.tools}
  - {from: mirror, to: fixer.tools}
  - {from: restart, to: fixer.tools}
  - {from: poll, to: fixer.tools}
  - {from: close, to: fixer.tools}
