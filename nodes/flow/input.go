// Package flow holds the nodes that start a run, shape its data and steer it.
// None of them writes to the outside, and none knows how a body, a wait or a value of state is stored.
package flow

import (
	"cmp"
	"context"
	"strings"
	"time"

	"tenon/graph"
	"tenon/nodes"
)

// Input is where a run starts.
var Input = nodes.Type{
	Name: "input", Title: "Input", Group: "flow",
	Help:   "Where a run starts. A graph has exactly one. The API can always start it; a webhook and a schedule are optional.",
	Yields: "The run's input.",
	New:    func() nodes.Node { return &input{} },
}

const longestAnswer = 5 * time.Minute

type input struct {
	Schema       graph.Schema   `json:"schema" title:"Input fields" unset:"any input" help:"What a run must be given. Input that does not fit is refused before a run is made."`
	Webhook      *inputWebhook  `json:"webhook" unset:"off" help:"Starts a run for each POST to the graph's own address. The body is the input, and trigger has the headers and the query."`
	User         graph.Template `json:"user" if:"webhook" unset:"no user" help:"For a webhook: whose run it is, such as {{ input.message.from.id }}."`
	Conversation graph.Template `json:"conversation" if:"webhook" unset:"no conversation" help:"For a webhook: the conversation that the run is a turn of."`
	DeliveryID   graph.Template `json:"delivery_id" use:"rare" if:"webhook" unset:"the sender's own id, or the header Idempotency-Key" help:"For a webhook: deliveries with the same id make one run."`
	Schedule     *inputSchedule `json:"schedule" unset:"off" help:"Starts a run at set times, once the graph is published. trigger.scheduled_at is the time."`
}

type inputWebhook struct {
	Signature string         `json:"signature" short:"true" enum:"none,standard,github,stripe,slack,telegram" titles:"None|Standard Webhooks|GitHub|Stripe|Slack|Telegram" unset:"none" help:"Whose signature a delivery must have. The secret is set under Ways in. With none, the address is the only secret."`
	When      graph.Expr     `json:"when" title:"Only when" unset:"every delivery" help:"A condition on input and trigger. A delivery that fails it is acknowledged, and makes no run."`
	Respond   string         `json:"respond" enum:"at_once,output" default:"at_once" titles:"At once|With the output" help:"Answer as soon as the run is stored, or with its output."`
	Timeout   graph.Duration `json:"timeout" default:"30s" use:"rare" if:"respond=output" help:"How long an answer waits for the output, up to 5m. The run goes on after it."`
}

type inputSchedule struct {
	Cron     string      `json:"cron" short:"true" required:"true" help:"Minute, hour, day, month and weekday, such as 0 9 * * mon-fri; or @hourly, @daily, @weekly, @monthly. With six fields, the first is the second."`
	Timezone string      `json:"timezone" default:"UTC" title:"Time zone" help:"An IANA name, such as Europe/Berlin."`
	Input    graph.Value `json:"input" suggest:"fields" unset:"{}" help:"The input of each run. It can read trigger."`
}

func (n *input) Shape() graph.Shape {
	shape := graph.Shape{Entry: true, Input: n.Schema, Bars: n.Schema.Bars("the input's schema")}
	n.addWebhook(&shape)
	n.addSchedule(&shape)
	return shape
}

func (n *input) addWebhook(shape *graph.Shape) {
	if n.Webhook == nil {
		for _, field := range []string{"user", "conversation", "delivery_id"} {
			shape.Unused = append(shape.Unused, graph.Problem{Field: field, Message: field + " has no effect without a webhook"})
		}
		return
	}
	hook := &graph.Webhook{
		Signature: cmp.Or(n.Webhook.Signature, "none"), When: n.Webhook.When, User: n.User, Conversation: n.Conversation, DeliveryID: n.DeliveryID,
	}
	if n.Webhook.Respond == "output" {
		hook.Wait = time.Duration(n.Webhook.Timeout)
	}
	if hook.Wait > longestAnswer {
		shape.Invalid("webhook.timeout", "webhook.timeout must be at most 5m")
	}
	if n.DeliveryID.IsSet() && n.DeliveryID.IsLiteral() {
		shape.Invalid("delivery_id", "delivery_id is the same for every delivery, so only the first would run: write a template, such as {{ input.id }}")
	}
	shape.Webhook, shape.Summary, shape.Problems = hook, "webhook", append(shape.Problems, hook.Problems()...)
}

func (n *input) addSchedule(shape *graph.Shape) {
	if n.Schedule == nil || n.Schedule.Cron == "" {
		return
	}
	if _, err := nodes.ParseZone(n.Schedule.Timezone); err != nil {
		shape.Invalid("schedule.timezone", "schedule.timezone: %v", err)
		return
	}
	cron, err := nodes.ParseCron(n.Schedule.Cron, n.Schedule.Timezone)
	if err != nil {
		shape.Invalid("schedule.cron", "schedule.cron: %v", err)
		return
	}
	shape.Schedule = &graph.Schedule{Cron: n.Schedule.Cron, Timezone: n.Schedule.Timezone, Input: n.Schedule.Input}
	shape.Summary = strings.TrimPrefix(shape.Summary+", "+n.Schedule.Cron, ", ")
	// Any one tick shows whether all would be refused.
	if sample, _, err := shape.Schedule.Tick(cron.Next(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))); err != nil {
		shape.Invalid("schedule.input", "%v", err)
	} else if err := n.Schema.Check(sample); err != nil {
		shape.Invalid("schedule.input", "schedule.input does not fit the schema, so every tick would be refused: %v", err)
	}
}

func (n *input) Run(_ context.Context, step nodes.Step) (nodes.Result, error) {
	return nodes.Result{Value: step.Env().Names["input"]}, nil
}
