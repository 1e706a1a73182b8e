package proposal_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/workspace"
)

// shopFiles has declared nodes, the derived node util, and the locked node vault.
const shopFiles = `
-- go.mod --
module example.com/shop
-- cart/cart.go --
package cart

import "example.com/shop/pay"

func Checkout() { pay.Charge() }
-- pay/pay.go --
package pay

func Charge() {}
-- pay/card.go --
package pay
-- mail/mail.go --
package mail
-- util/util.go --
package util
-- vault/key.go --
package vault
-- vault/lock.go --
package vault
-- .corbel/flows/structure.md --
---
groups:
  - id: core
---
-- .corbel/flows/features.md --
# Features
-- .corbel/nodes/buying.md --
---
flow: features
scope: [cart/, pay/]
---
-- .corbel/nodes/basket.md --
---
# Ask before you change this.
scope: [cart/]
group: core
x-owner: sales
edges:
  - to: payments
---
# Basket

Holds what is to be bought.
-- .corbel/nodes/payments.md --
---
scope: [pay/]
criteria: [No card is charged twice.]
---
-- .corbel/nodes/post.md --
---
scope: [mail/]
---
-- .corbel/nodes/vault.md --
---
locked: true
scope: [vault/]
edges: [post]
---
-- .corbel/rules/quiet.md --
---
check: forbidden-dependency
from: [pay/]
to: ["node:basket"]
except: ["tag:trusted"]
---
# Payments know no basket
`

type shop struct {
	gittest.Repo
	desk approval.Desk
	t    *testing.T
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// deskOf opens a checkout as a command does, and returns what closes it.
func deskOf(t testing.TB, repo git.Repo) (approval.Desk, func()) {
	opened := workspace.Open(repo, workspace.Options{Sole: true})
	w, err := opened.Checkout(repo)
	must(t, err)
	kinds := map[string]approval.Kind{proposal.KindName: proposal.Kind}
	return approval.Desk{Repo: repo, Records: w.Records, Index: w.Index, Kinds: kinds}, func() { must(t, opened.Close()) }
}

func newShop(t *testing.T) shop {
	t.Parallel()
	repo := gittest.New(t, shopFiles)
	desk, done := deskOf(t, repo.Repo)
	t.Cleanup(done)
	return shop{repo, desk, t}
}

func (s shop) snapshot() *index.Snapshot {
	snapshot, err := s.desk.Index.Snapshot(s.t.Context())
	must(s.t, err)
	return snapshot
}

// parse reads operations written as "OP TYPE [ID [TO]] [FIELDS]", with semicolons between
// them. The fields title, text and in stand for the operation's own title, text and flow.
func parse(t testing.TB, text string) (ops []plan.Op) {
	for one := range strings.SplitSeq(text, ";") {
		head, fields, hasFields := strings.Cut(one, "{")
		words := append(strings.Fields(head), "", "")
		op := plan.Op{Op: words[0], Type: words[1], ID: words[2], To: words[3]}
		if hasFields {
			var keys map[string]json.RawMessage
			must(t, json.Unmarshal([]byte("{"+fields), &keys))
			for key, into := range map[string]any{"title": &op.Title, "text": &op.Text, "in": &op.Flow} {
				if keys[key] != nil {
					must(t, json.Unmarshal(keys[key], into))
					delete(keys, key)
				}
			}
			op.Fields, _ = json.Marshal(keys)
		}
		ops = append(ops, op)
	}
	return ops
}

func (s shop) propose(id, ops string) *approval.Request {
	s.t.Helper()
	r, err := proposal.New(s.snapshot(), "", parse(s.t, ops))
	must(s.t, err)
	r.ID = id
	r, err = s.desk.Ask(s.t.Context(), r, "")
	must(s.t, err)
	return r
}

// accepting returns the decision that accepts all but the rejected numbers.
func accepting(r *approval.Request, rejected ...int) approval.Decision {
	d := approval.Decision{Hash: r.Hash(), By: approval.Terminal}
	for i := range r.Items {
		d.Answers = append(d.Answers, approval.Answer{Accepted: !slices.Contains(rejected, i+1)})
	}
	return d
}

func (s shop) accept(id, ops string) {
	s.t.Helper()
	_, err := s.desk.Decide(s.t.Context(), id, accepting(s.propose(id, ops)))
	must(s.t, err)
}

// files returns all that is under .corbel, by its path from there.
func (s shop) files() map[string]string {
	files, dir := map[string]string{}, os.DirFS(s.Path(".corbel"))
	must(s.t, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = fs.ReadFile(dir, name)
			files[name] = string(data)
		}
		return err
	}))
	return files
}
