package server

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/engine/approval"
	"corbel/engine/phrase"
	"corbel/server/client"
	"corbel/tools"
)

// A request that is larger than these is decided on a terminal.
const (
	maxFormItems = 25
	maxFormText  = 16_000
)

const formKey = "decision"

// form is a request as it was put to the client.
type form struct {
	checkout string
	request  *approval.Request
}

// offerForm returns a form for the request that a call of wait names, or nil. A request is offered
// once as it stands, since a client with no person behind it would decline for ever.
func (s *server) offerForm(ctx context.Context, call *mcp.CallToolRequest) *mcp.CallToolResult {
	var in struct{ ID, Checkout string }
	can := call.ClientCapabilities()
	if can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil || json.Unmarshal(call.Params.Arguments, &in) != nil {
		return nil
	}
	docket, _ := s.client.Decide(ctx, in.Checkout, tools.Deciding{ID: in.ID, ForForm: true}, client.Waiting{Patience: s.patience.Call / 5}) // wait reports what is wrong
	if len(docket.Requests) == 0 {
		return nil
	}
	r := docket.Requests[0]
	params := formOf(r)
	if _, offered := s.offered.LoadOrStore(r.ID+r.Hash(), true); offered || len(r.Items) > maxFormItems || len(params.Message) > maxFormText {
		return nil
	}
	nonce := rand.Text()
	s.forms.Store(nonce, form{in.Checkout, r})
	return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{formKey: params}, RequestState: nonce}
}

// formOf puts "later" first among the choices, as some clients submit the first on Enter.
func formOf(r *approval.Request) *mcp.ElicitParams {
	var text strings.Builder
	fmt.Fprintf(&text, "corbel asks you to decide request %s: %s\n", r.ID, r.Title)
	properties := map[string]any{"comment": map[string]any{"type": "string", "title": "A comment for the agent"}}
	var required []string
	for i, item := range r.Items {
		fmt.Fprintf(&text, "\n%d. %s\n", i+1, tools.Headline(item))
		if item.Why != "" {
			text.WriteString(phrase.Quote(item.Why) + "\n")
		}
		if text.WriteString(item.Diff); item.Stale == "" {
			title := tools.Visible(fmt.Sprintf("%d. %s", i+1, item.Summary))
			properties[formField(i)] = map[string]any{"type": "string", "title": title, "enum": []string{"later", "accept", "reject"}}
			properties[formField(i)+"_comment"] = map[string]any{"type": "string", "title": "A comment on " + strconv.Itoa(i+1)}
			required = append(required, formField(i))
		}
	}
	return &mcp.ElicitParams{Message: tools.Visible(text.String()), RequestedSchema: map[string]any{"type": "object", "properties": properties, "required": required}}
}

// formField sorts as the items do.
func formField(i int) string { return fmt.Sprintf("%02d", i+1) }

// takeForm decides a request by the answer to a form that this server offered. Anything
// short of a choice for each item leaves the request waiting, and is no rejection.
func (s *server) takeForm(ctx context.Context, call *mcp.CallToolRequest) error {
	stored, _ := s.forms.LoadAndDelete(call.Params.RequestState)
	f, offered := stored.(form)
	result, _ := call.Params.InputResponses[formKey].(*mcp.ElicitResult)
	if !offered || result == nil || result.Action != "accept" {
		return nil
	}
	text := func(key string) string {
		value, _ := result.Content[key].(string)
		return strings.TrimSpace(value)
	}
	d := approval.Decision{Hash: f.request.Hash(), By: approval.Form, Comment: text("comment")}
	for i, item := range f.request.Items {
		choice := text(formField(i))
		if item.Stale == "" && choice != "accept" && choice != "reject" {
			return nil
		}
		d.Answers = append(d.Answers, approval.Answer{Accepted: choice == "accept", Comment: text(formField(i) + "_comment")})
	}
	f.request.Reconcile(d.Answers)
	docket, err := s.client.Decide(ctx, f.checkout, tools.Deciding{ID: f.request.ID, Decision: &d}, client.Waiting{})
	if docket.Changed {
		return fmt.Errorf("%w; call wait again, and the person is asked about it as it stands", approval.ErrChanged)
	}
	return err
}

// callWait is callTool for wait, which may put the request to the person first.
func (s *server) callWait(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if call.Params.RequestState == "" {
		if offer := s.offerForm(ctx, call); offer != nil {
			return offer, nil
		}
	} else if err := s.takeForm(ctx, call); err != nil {
		var failed mcp.CallToolResult
		failed.SetError(err)
		return &failed, nil
	}
	return s.callTool(ctx, call)
}
