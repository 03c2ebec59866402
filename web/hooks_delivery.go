package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// hookDelivery is a request to a webhook, without its credentials.
type hookDelivery struct {
	// Input is in the types of graph.ParseJSON.
	Input   any
	Trigger hookTrigger
}

type hookTrigger struct {
	Headers map[string]string `json:"headers" doc:"By their names in lower case."`
	Query   map[string]string `json:"query"`
}

func (d hookDelivery) field(name string) any {
	fields, _ := d.Input.(map[string]any)
	return fields[name]
}

// triggerOf leaves out what is named or written like a credential, and what holds one of these secrets, as a proxy's
// copy of the address does. A mark in its place would be the same in every delivery, and could pass for a user or an id.
func triggerOf(r *http.Request, secrets ...string) hookTrigger {
	clean := func(all map[string][]string, rename func(string) string) map[string]string {
		kept := map[string]string{}
		for name, values := range all {
			value := strings.Join(values, ", ")
			tells := func(secret string) bool {
				return value == secret || len(secret) >= 8 && strings.Contains(name+value, secret)
			}
			if nodes.NamesCredential(name, nodes.InDelivery) ||
				slices.ContainsFunc(values, nodes.LooksLikeCredential) || value != "" && slices.ContainsFunc(secrets, tells) {
				continue
			}
			kept[rename(name)] = value
		}
		return kept
	}
	query, _ := parseForm(r.URL.RawQuery) // It has the fields that can be read.
	return hookTrigger{Headers: clean(r.Header, strings.ToLower), Query: clean(query, strings.Clone)}
}

// hookReading is what a webhook's settings make of a delivery.
type hookReading struct {
	Ignored      bool   `json:"ignored" doc:"It fails the webhook's when."`
	User         string `json:"user,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	DeliveryID   string `json:"delivery_id,omitempty"`
}

// read's error quotes the graph, so it is not for the sender.
func (d hookDelivery) read(settings *graph.Webhook) (r hookReading, err error) {
	trigger, err := graph.ParseJSON(graph.JSON(d.Trigger))
	if err != nil {
		return r, err
	}
	env := graph.Env{Names: map[string]any{"input": d.Input, "trigger": trigger}, Now: time.Now()}
	if settings.When.IsSet() {
		if wanted, err := settings.When.Bool(env); !wanted {
			return hookReading{Ignored: err == nil}, err
		}
	}
	if r.User, err = settings.User.Render(env); err != nil {
		return r, err
	}
	if r.Conversation, err = settings.Conversation.Render(env); err != nil {
		return r, err
	}
	if r.DeliveryID = hookSenders[settings.Signature].ownID(d); settings.DeliveryID.IsSet() {
		r.DeliveryID, err = settings.DeliveryID.Render(env)
	}
	return r, err
}
