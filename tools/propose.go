package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"corbel/engine/approval"
	"corbel/engine/plan"
	"corbel/engine/proposal"
)

var proposeTool = Tool{
	Name:    "propose",
	Summary: "Propose a change to the plan, the rules, the settings or the automations",
	Description: "Ask a person to change the plan in .corbel. Validates ops as a whole, in any order, writes nothing, and returns a request: " +
		"tell the person, then call wait. Cited paths must exist, but a scope may name planned code.",
	Example: `{"ops": [{"op": "create", "type": "node", "id": "refunds", "fields": {"scope": ["refunds/"]}}]}`,
	handler: handle(propose),
}

// maxOps bounds the operations that an agent gives. What corbel works out has no limit.
const maxOps = 500

// drafted is a change set that corbel has worked out.
type drafted struct {
	title string
	// ops may be empty, and notes then say why.
	ops   []plan.Op
	notes []string
	// request stands in for the title and the ops, if the source has made it already.
	request *approval.Request
}

// sources are the values of the argument from. Each takes the argument names.
var sources = map[string]func(ctx context.Context, c *call, names []string) (drafted, error){
	"import":    draftImport,
	"resync":    draftResync,
	"suggested": draftSuggested,
	"template":  draftTemplate,
}

type proposeInput struct {
	Title    string     `json:"title,omitempty" jsonschema_description:"One line for the person."`
	Ops      opList     `json:"ops,omitempty" jsonschema_description:"Up to 500, each decided by itself."`
	From     string     `json:"from,omitempty" jsonschema_description:"Have corbel work out the ops. resync follows the code's drift; template starts an empty repository."`
	Names    stringList `json:"names,omitempty" jsonschema_description:"With from: the flows to resync, the rules to take, a draw.io, Mermaid or bundle file to import, or web-app, service or cli and optionally its folder."`
	Replaces string     `json:"replaces,omitempty" jsonschema_description:"A waiting request to take back."`
	Where
}

// JSONSchemaExtend lists the sources, and adds automations to the types.
func (proposeInput) JSONSchemaExtend(schema *jsonschema.Schema) {
	offerAutomations(schema.Properties.Value("ops").Items)
	from := schema.Properties.Value("from")
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		from.Enum = append(from.Enum, name)
	}
}

// opList names the operation that cannot be read, and takes one alone.
type opList []plan.Op

func (l *opList) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	if data[0] != '{' && json.Unmarshal(data, &items) != nil {
		return argumentError{errors.New("ops must be a list of objects")}
	}
	*l = make(opList, len(items))
	for i, item := range items {
		if err := decodeArguments(item, &(*l)[i]); err != nil {
			reason := strings.NewReplacer("the arguments must", "it must", "argument", "key", "this tool takes", "a record's own keys go in fields, and an operation takes").Replace(err.Error())
			return argumentError{fmt.Errorf("operation %d: %s", i+1, reason)}
		}
	}
	return nil
}

type proposeAnswer struct {
	// Request is null if there is nothing to propose.
	Request *requestAnswer `json:"request"`
	Notes   []string       `json:"notes,omitempty"`
}

func propose(ctx context.Context, c *call, in proposeInput) (*proposeAnswer, error) {
	set, err := c.draft(ctx, in)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Title) != "" {
		if set.title = in.Title; set.request != nil {
			set.request.Title = proposal.Title(in.Title)
		}
	}
	if len(set.ops) == 0 {
		return c.ask(ctx, set.request, in.Replaces, set.notes)
	}
	var r *approval.Request
	if slices.ContainsFunc(set.ops, onAutomation) {
		r, err = c.proposeAutomations(ctx, set.title, set.ops)
	} else {
		r, err = proposal.New(c.Snapshot, set.title, set.ops)
	}
	if err != nil {
		return nil, refusedFor(err, proposal.ErrReserved)
	}
	return c.ask(ctx, r, in.Replaces, set.notes)
}

// ask stores a request, which is nil if there is nothing to propose.
func (c *call) ask(ctx context.Context, r *approval.Request, replaces string, notes []string) (a *proposeAnswer, err error) {
	if a = (&proposeAnswer{Notes: notes}); r == nil {
		return a, nil
	}
	r.ID = c.newID()
	if r, err = c.desk().Ask(ctx, r, requestID(replaces)); err != nil {
		return nil, outOfReach(err, "propose")
	}
	a.Request, err = c.describeRequest(ctx, r, false)
	return a, err
}

func (c *call) draft(ctx context.Context, in proposeInput) (drafted, error) {
	known := strings.Join(slices.Sorted(maps.Keys(sources)), ", ")
	switch source := sources[strings.ToLower(strings.TrimSpace(in.From))]; {
	case (in.From == "") == (len(in.Ops) == 0):
		return drafted{}, fmt.Errorf("give either ops, or from with one of %s", known)
	case in.From == "" && len(in.Names) > 0:
		return drafted{}, errors.New("names goes with from; leave it out")
	case len(in.Ops) > maxOps:
		return drafted{}, fmt.Errorf("ops takes at most %d operations, and this has %d; split the change set", maxOps, len(in.Ops))
	case in.From == "":
		return drafted{ops: in.Ops}, nil
	case source == nil:
		return drafted{}, fmt.Errorf("from cannot be %q; choose from %s", in.From, known)
	default:
		return source(ctx, c, in.Names)
	}
}

func (a *proposeAnswer) write(p *page) {
	if a.Request == nil {
		p.line("There is nothing to propose.")
	} else {
		a.Request.write(p)
	}
	for _, note := range a.Notes {
		p.line("%s", note)
	}
}
