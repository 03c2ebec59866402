version: 1
name: catalogues
description: Agents with 1, 11, 12 and 40 tools, and each way to write discovery_first.
nodes:
  in: {type: input}
  one_on: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: true, judge: {criteria: [{name: full, rule: len(candidate.text) > 5}]}}}
  forty_off: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: false}}
  eleven_unset: {type: agent, settings: {model: m/x, prompt: Go.}}
  twelve_unset: {type: agent, settings: {model: m/x, prompt: Go.}}
  eleven_null: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: null}}
  twelve_null: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: null}}
  eleven_blank: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: ""}}
  twelve_blank: {type: agent, settings: {model: m/x, prompt: Go., discovery_first: ""}}
  t1: &tool {type: http, settings: {description: Read a gauge., url: "https://gauges.example"}}
  t2: *tool
  t3: *tool
  t4: *tool
  t5: *tool
  t6: *tool
  t7: *tool
  t8: *tool
  t9: *tool
  t10: *tool
  t11: *tool
  t12: *tool
  t13: *tool
  t14: *tool
  t15: *tool
  t16: *tool
  t17: *tool
  t18: *tool
  t19: *tool
  t20: *tool
  t21: *tool
  t22: *tool
  t23: *tool
  t24: *tool
  t25: *tool
  t26: *tool
  t27: *tool
  t28: *tool
  t29: *tool
  t30: *tool
  t31: *tool
  t32: *tool
  t33: *tool
  t34: *tool
  t35: *tool
  t36: *tool
  t37: *tool
  t38: *tool
  t39: *tool
  t40: *tool
edges: [
  {from: in, to: one_on}, {from: t1, to: one_on.tools},
  {from: in, to: forty_off}, {from: t1, to: forty_off.tools}, {from: t2, to: forty_off.tools}, {from: t3, to: forty_off.tools},
  {from: t4, to: forty_off.tools}, {from: t5, to: forty_off.tools}, {from: t6, to: forty_off.tools}, {from: t7, to: forty_off.tools},
  {from: t8, to: forty_off.tools}, {from: t9, to: forty_off.tools}, {from: t10, to: forty_off.tools}, {from: t11, to: forty_off.tools},
  {from: t12, to: forty_off.tools}, {from: t13, to: forty_off.tools}, {from: t14, to: forty_off.tools}, {from: t15, to: forty_off.tools},
  {from: t16, to: forty_off.tools}, {from: t17, to: forty_off.tools}, {from: t18, to: forty_off.tools}, {from: t19, to: forty_off.tools},
  {from: t20, to: forty_off.tools}, {from: t21, to: forty_off.tools}, {from: t22, to: forty_off.tools}, {from: t23, to: forty_off.tools},
  {from: t24, to: forty_off.tools}, {from: t25, to: forty_off.tools}, {from: t26, to: forty_off.tools}, {from: t27, to: forty_off.tools},
  {from: t28, to: forty_off.tools}, {from: t29, to: forty_off.tools}, {from: t30, to: forty_off.tools}, {from: t31, to: forty_off.tools},
  {from: t32, to: forty_off.tools}, {from: t33, to: forty_off.tools}, {from: t34, to: forty_off.tools}, {from: t35, to: forty_off.tools},
  {from: t36, to: forty_off.tools}, {from: t37, to: forty_off.tools}, {from: t38, to: forty_off.tools}, {from: t39, to: forty_off.tools},
  {from: t40, to: forty_off.tools},
  {from: in, to: eleven_unset}, {from: t1, to: eleven_unset.tools}, {from: t2, to: eleven_unset.tools}, {from: t3, to: eleven_unset.tools},
  {from: t4, to: eleven_unset.tools}, {from: t5, to: eleven_unset.tools}, {from: t6, to: eleven_unset.tools}, {from: t7, to: eleven_unset.tools},
  {from: t8, to: eleven_unset.tools}, {from: t9, to: eleven_unset.tools}, {from: t10, to: eleven_unset.tools}, {from: t11, to: eleven_unset.tools},
  {from: in, to: twelve_unset}, {from: t1, to: twelve_unset.tools}, {from: t2, to: twelve_unset.tools}, {from: t3, to: twelve_unset.tools},
  {from: t4, to: twelve_unset.tools}, {from: t5, to: twelve_unset.tools}, {from: t6, to: twelve_unset.tools}, {from: t7, to: twelve_unset.tools},
  {from: t8, to: twelve_unset.tools}, {from: t9, to: twelve_unset.tools}, {from: t10, to: twelve_unset.tools}, {from: t11, to: twelve_unset.tools},
  {from: t12, to: twelve_unset.tools},
  {from: in, to: eleven_null}, {from: t1, to: eleven_null.tools}, {from: t2, to: eleven_null.tools}, {from: t3, to: eleven_null.tools},
  {from: t4, to: eleven_null.tools}, {from: t5, to: eleven_null.tools}, {from: t6, to: eleven_null.tools}, {from: t7, to: eleven_null.tools},
  {from: t8, to: eleven_null.tools}, {from: t9, to: eleven_null.tools}, {from: t10, to: eleven_null.tools}, {from: t11, to: eleven_null.tools},
  {from: in, to: twelve_null}, {from: t1, to: twelve_null.tools}, {from: t2, to: twelve_null.tools}, {from: t3, to: twelve_null.tools},
  {from: t4, to: twelve_null.tools}, {from: t5, to: twelve_null.tools}, {from: t6, to: twelve_null.tools}, {from: t7, to: twelve_null.tools},
  {from: t8, to: twelve_null.tools}, {from: t9, to: twelve_null.tools}, {from: t10, to: twelve_null.tools}, {from: t11, to: twelve_null.tools},
  {from: t12, to: twelve_null.tools},
  {from: in, to: eleven_blank}, {from: t1, to: eleven_blank.tools}, {from: t2, to: eleven_blank.tools}, {from: t3, to: eleven_blank.tools},
  {from: t4, to: eleven_blank.tools}, {from: t5, to: eleven_blank.tools}, {from: t6, to: eleven_blank.tools}, {from: t7, to: eleven_blank.tools},
  {from: t8, to: eleven_blank.tools}, {from: t9, to: eleven_blank.tools}, {from: t10, to: eleven_blank.tools}, {from: t11, to: eleven_blank.tools},
  {from: in, to: twelve_blank}, {from: t1, to: twelve_blank.tools}, {from: t2, to: twelve_blank.tools}, {from: t3, to: twelve_blank.tools},
  {from: t4, to: twelve_blank.tools}, {from: t5, to: twelve_blank.tools}, {from: t6, to: twelve_blank.tools}, {from: t7, to: twelve_blank.tools},
  {from: t8, to: twelve_blank.tools}, {from: t9, to: twelve_blank.tools}, {from: t10, to: twelve_blank.tools}, {from: t11, to: twelve_blank.tools},
  {from: t12, to: twelve_blank.tools},
  ]
