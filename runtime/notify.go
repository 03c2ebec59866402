package runtime

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"tenon/graph"
	"tenon/nodes/outbound"
	"tenon/store"
)

const (
	notifyTimeout = 15 * time.Second
	// maxNotified is how many questions a notification lists.
	maxNotified = 20
)

// A Notifier tells a webhook of the runs that fail, or wait for a person.
type Notifier struct {
	address, canvas string
	signer          *standardwebhooks.Webhook
	transport       http.RoundTripper
}

// NewNotifier posts to an address, signed with a Standard Webhooks secret. Its links begin with canvas.
func NewNotifier(address, secret, canvas string) (*Notifier, error) {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil || len(strings.TrimPrefix(secret, "whsec_")) < 32 {
		return nil, errors.New("the secret must be whsec_ and then 24 random bytes or more in base64, as from: openssl rand -base64 32")
	}
	reach := outbound.Typed()
	return &Notifier{address, strings.TrimSuffix(canvas, "/"), signer, outbound.Fresh(reach, reach.Dial)}, nil
}

// notification has only what a graph's author wrote and what Tenon made up: no input, result, message or user.
type notification struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Text is what a chat's incoming webhook shows.
	Text string      `json:"text"`
	Data notifiedRun `json:"data"`
}

type notifiedRun struct {
	Run     string             `json:"run"`
	Graph   string             `json:"graph"`
	Version int                `json:"version"`
	URL     string             `json:"url"`
	Error   *notifiedError     `json:"error,omitempty"`
	Pending []notifiedQuestion `json:"pending,omitempty"`
}

type notifiedError struct {
	Code string `json:"code"`
	Node string `json:"node,omitempty"`
}

type notifiedQuestion struct {
	ID   string      `json:"id"`
	Kind PendingKind `json:"kind"`
	Node string      `json:"node"`
	URL  string      `json:"url"`
}

// notifications returns the jobs that go into the commit with which a run leaves, given that commit's own events.
func (x *execution) notifications(events []Event) []store.Job {
	if x.engine.notifier == nil || len(events) == 0 {
		return nil
	}
	var fresh []notifiedQuestion
	x.journal.read(func(s *state) {
		// A run that wakes and waits again for the same answers has nothing new to tell.
		var told []string
		if before, ok := s.recorded[eventKey{"", eventRunWaiting}]; ok {
			told = dataOf[runWaiting](before).Pending
		}
		for _, q := range s.open {
			if len(fresh) < maxNotified && !slices.Contains(told, q.ID) {
				fresh = append(fresh, notifiedQuestion{ID: q.ID, Kind: q.Kind, Node: q.Node})
			}
		}
	})
	return x.engine.notifier.jobs(x.row, events[len(events)-1], fresh)
}

func (n *Notifier) jobs(row store.Run, last Event, asked []notifiedQuestion) []store.Job {
	if n == nil || !Real(row) {
		return nil
	}
	link := n.canvas + "/graphs/" + url.PathEscape(row.Graph) + "/runs/" + row.ID
	body := notification{Timestamp: last.At, Data: notifiedRun{Run: row.ID, Graph: row.Graph, Version: row.Version, URL: link}}
	var about string
	if last.Type == eventRunWaiting && len(asked) > 0 {
		for i, q := range asked {
			asked[i].URL = n.canvas + "/inbox/" + row.ID + "/" + q.ID
		}
		body.Type, body.Text = "run.waiting", fmt.Sprintf("A run of %s waits for a person: %s", row.Graph, asked[0].URL)
		body.Data.Pending, about = asked, asked[0].ID
	} else if end := dataOf[runEnd](last); end.Status == Failed && end.Error != nil {
		body.Type, body.Text = "run.failed", fmt.Sprintf("A run of %s failed (%s): %s", row.Graph, end.Error.Code, link)
		body.Data.Error = &notifiedError{end.Error.Code, end.Error.Node}
	} else {
		return nil
	}
	id := "msg_" + digest(row.ID, body.Type, about)[:32]
	return []store.Job{{RunID: row.ID, Notification: &store.Notification{ID: id, Body: string(graph.JSON(body))}}}
}

// queues names those that a process with this notifier works, beside the runs'.
func (n *Notifier) queues() []string {
	if n == nil {
		return nil
	}
	return []string{store.Notifications}
}

// send makes one attempt. Its error never has the address, which may hold a token.
func (n *Notifier) send(ctx context.Context, message store.Notification) error {
	now := time.Now()
	signature, err := n.signer.Sign(message.ID, now, []byte(message.Body))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.address, strings.NewReader(message.Body))
	if err != nil {
		return errors.New("the webhook's address is not a URL")
	}
	if password, ok := request.URL.User.Password(); ok {
		request.SetBasicAuth(request.URL.User.Username(), password)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, message.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := n.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	if _ = response.Body.Close(); response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook answered %d", response.StatusCode)
	}
	return nil
}
