package runtime

import (
	"encoding/json"
	"maps"

	"tenon/graph"
	"tenon/nodes"
)

func (s *step) Ask(address string, form nodes.Form) (nodes.Verdict, error) {
	_, given, err := s.ask(s.at(address), question{Pending: Pending{
		Kind: PendingApproval, Form: true, Reason: form.Message, Preview: graph.JSON(map[string]string{"message": form.Message}),
		Args: form.Values, Parameters: form.Fields.JSON(), ExpiresAt: new(s.x.world.Now().Add(form.Timeout).UTC()),
	}})
	return nodes.Verdict{Approved: given.Decision.Decision == Approve, Expired: given.Expired, Values: given.Args, Reason: given.Reason, By: given.By}, err
}

// fillIn lays a person's values over those that a form began with, and checks the whole. null empties a field.
func (q question) fillIn(given json.RawMessage) (json.RawMessage, error) {
	values := map[string]any{}
	for _, layer := range []json.RawMessage{q.Args, given} {
		value, err := parsed(layer)
		fields, isObject := value.(map[string]any)
		if err != nil || layer != nil && !isObject {
			return nil, invalidDecision("args must be a JSON object of the form's fields")
		}
		maps.Copy(values, fields)
	}
	maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
	if q.Parameters == nil {
		if len(values) > 0 {
			return nil, invalidDecision("%s has no fields, so it takes no args", q.Node)
		}
		return nil, nil
	}
	schema, err := graph.ParseSchema(q.Parameters)
	if err != nil {
		return nil, err
	}
	if err := schema.Check(values); err != nil {
		return nil, invalidDecision("the values do not fit the fields of %s: %v", q.Node, err)
	}
	return graph.JSON(values), nil
}
