package tool

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"tenon/graph"
	"tenon/nodes"
)

// maxPagedSize bounds what one node's pages put into the journal.
const maxPagedSize = 64 << 20

type paging struct {
	By       string     `json:"by" short:"true" required:"true" enum:"link,url,cursor,page,offset" title:"Next page by" titles:"The Link header|A URL in the reply|A cursor in the reply|Page number|Offset" help:"How the next page is found: in the Link header, at a URL or cursor that next gives, or by counting pages or items until a page is empty."`
	Items    graph.Expr `json:"items" sees:"page" default:"page.body" help:"A page's list. page has status, headers, body and number."`
	Next     graph.Expr `json:"next" sees:"page" if:"by=url,cursor" unset:"none" help:"For url and cursor: the next one, such as page.body?.next. nil, false or empty text ends the list."`
	Param    string     `json:"param" title:"Parameter" if:"by=cursor,page,offset" unset:"cursor, page or offset" help:"The name under which the cursor, page or offset is sent."`
	In       string     `json:"in" enum:"query,body" default:"query" use:"rare" title:"Sent in" if:"by=cursor,page,offset" titles:"The query|The body" help:"Where param is sent. In a JSON body it may be a path, such as variables.after."`
	Start    *int       `json:"start" min:"0" use:"rare" if:"by=page,offset" unset:"page 1, or offset 0" help:"The first page or offset."`
	Until    graph.Expr `json:"until" sees:"page items" use:"rare" unset:"the list ends" help:"Stops after the page for which this is true. items is all that is gathered so far."`
	MaxPages int        `json:"max_pages" default:"50" min:"1" max:"1000" title:"Most pages" help:"If the list has not ended by then, the node fails."`
}

func (p *paging) counts() bool { return p.By == "page" || p.By == "offset" }

func (p *paging) followsURL() bool { return p.By == "link" || p.By == "url" }

func (p *paging) check(shape *graph.Shape, x Exchange) {
	if x.Write {
		shape.Invalid("paginate", "only a read can be paginated; if this request changes nothing, set effect: read")
	}
	if p.By == "" {
		return
	}
	if needs := p.By == "url" || p.By == "cursor"; needs && !p.Next.IsSet() {
		shape.Invalid("paginate.next", "paginating by %s needs next, an expression such as page.body?.next", p.By)
	} else if !needs && p.Next.IsSet() {
		shape.Invalid("paginate.next", "next is only for paginating by url or cursor")
	}
	if p.Start != nil && !p.counts() {
		shape.Invalid("paginate.start", "start is only for paginating by page or offset")
	}
	switch {
	case p.followsURL() && (p.Param != "" || p.In == "body"):
		shape.Invalid("paginate.param", "paginating by %s follows a whole URL, so it takes no param or in", p.By)
	case p.In == "body" && (!x.Body.IsSet() || x.BodyType == "text" || x.BodyType == "file"):
		shape.Invalid("paginate.in", "in: body needs a body that is JSON, a form or multipart")
	}
}

// paged is a paginated node's result. All but Items and Pages is the last page's.
type paged struct {
	Status  any   `json:"status"`
	Headers any   `json:"headers"`
	Body    any   `json:"body"`
	Items   []any `json:"items"`
	Pages   int   `json:"pages"`
}

// run performs each page at its own address, so that a resumed run fetches only those that it lacks.
func (p *paging) run(ctx context.Context, step nodes.Step, x Exchange) (nodes.Result, error) {
	x.paged = true
	request := pageRequest{Exchange: x, param: cmp.Or(p.Param, p.By), inBody: p.In == "body"}
	if p.counts() {
		request.position = p.position(0, 0)
	}
	items, size, trail := []any{}, 0, pageTrail{}
	for number := 1; ; number++ {
		receipt, err := step.Perform(ctx, fmt.Sprint("page/", number), request)
		if err != nil {
			return nodes.Result{}, err
		}
		if size += len(receipt); size > maxPagedSize {
			return nodes.Result{}, nodes.Errorf("too_large", "the first %d pages are larger than %d MiB; ask for less, or stop sooner with until", number, maxPagedSize>>20)
		}
		parsed, err := graph.ParseJSON(receipt)
		if err != nil {
			return nodes.Result{}, err
		}
		page := parsed.(map[string]any)
		page["number"] = number
		env := step.Env().With("page", page)
		found, err := p.itemsOf(env)
		if err != nil {
			return nodes.Result{}, err
		}
		items = append(items, found...)
		if err := trail.visit(p, request, env, found); err != nil {
			return nodes.Result{}, err
		}
		more, err := p.advance(&request, env.With("items", items), page, len(found), len(items))
		switch {
		case err != nil:
			return nodes.Result{}, err
		case !more:
			return nodes.Result{Value: paged{page["status"], page["headers"], page["body"], items, number}}, nil
		case number == p.MaxPages:
			return nodes.Result{}, nodes.Errorf("too_many_pages", "the list had not ended after %d pages; raise max_pages, or say where to stop with until", number)
		}
		if err := trail.checkNext(request, env); err != nil {
			return nodes.Result{}, err
		}
	}
}

func (p *paging) itemsOf(env graph.Env) ([]any, error) {
	value, err := p.Items.Eval(env)
	items, isList := value.([]any)
	if err == nil && !isList && value != nil {
		err = p.Items.Errorf("it must give the page's list, and gave %.100s", graph.JSON(value))
	}
	return items, err
}

// position gives the page or offset that follows so many pages and items.
func (p *paging) position(pages, items int) int {
	if p.By == "offset" {
		return *cmp.Or(p.Start, new(0)) + items
	}
	return *cmp.Or(p.Start, new(1)) + pages
}

// advance points the request at the page after this one, and reports whether there is one.
func (p *paging) advance(request *pageRequest, env graph.Env, page map[string]any, found, gathered int) (more bool, err error) {
	if p.Until.IsSet() {
		if done, err := p.Until.Bool(env); done || err != nil {
			return false, err
		}
	}
	var next any
	switch {
	case p.counts():
		request.position = p.position(page["number"].(int), gathered)
		return found > 0, nil
	case p.By == "link":
		header, _ := page["headers"].(map[string]any)["link"].(string)
		next = nextLink(header)
	default:
		next, err = p.Next.Eval(env)
	}
	switch {
	case err != nil || next == nil || next == "" || next == false:
		return false, err
	case p.By == "cursor":
		request.position = next
		return true, nil
	}
	link, isText := next.(string)
	if !isText {
		return false, p.Next.Errorf("it must give a URL, and gave %.100s", graph.JSON(next))
	}
	redirectedTo, _ := page["redirected_to"].(string)
	return true, request.follow(env, redirectedTo, link)
}

// A pageTrail finds loops. It holds each page's number under a digest of its request.
type pageTrail map[[sha256.Size]byte]int

// visit notes a page. Counting never repeats a request, so there it is the items that show a loop.
func (t pageTrail) visit(p *paging, request pageRequest, env graph.Env, items []any) error {
	sent, err := request.Prepare(env)
	if err != nil {
		return err
	}
	if p.counts() {
		sent.Payload = graph.JSON(items)
	}
	key := sha256.Sum256(sent.Payload)
	if earlier := t[key]; earlier > 0 {
		return nodes.Errorf("pagination_loop", "page %d has the same items as page %d; check that the server reads %q, or say where to stop with until", len(t)+1, earlier, request.param)
	}
	t[key] = len(t) + 1
	return nil
}

func (t pageTrail) checkNext(request pageRequest, env graph.Env) error {
	next, err := request.Prepare(env)
	if earlier := t[sha256.Sum256(next.Payload)]; earlier > 0 {
		return nodes.Errorf("pagination_loop", "page %d leads back to page %d; say where to stop with until", len(t), earlier)
	}
	return err
}
