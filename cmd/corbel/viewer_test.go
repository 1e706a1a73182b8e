package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/integrations"
)

// shopWithPlan is run as by a person who has no display.
func shopWithPlan(t *testing.T) project {
	archive, err := os.ReadFile("testdata/viewer/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := projectOf(t, string(archive)).with("BROWSER=", "DISPLAY=", "WAYLAND_DISPLAY=", "SSH_CONNECTION=none")
	p.env = slices.DeleteFunc(p.env, func(setting string) bool { return integrations.AgentMarker([]string{setting}) != "" })
	return p
}

var viewerLink = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S+`)

func lastLink(text string) string {
	links := append([]string{""}, viewerLink.FindAllString(text, -1)...)
	return links[len(links)-1]
}

// pairingLink runs `corbel open` on a terminal.
func (p project) pairingLink(flags ...string) string {
	p.t.Helper()
	screen, err := converse(p.command(append([]string{"open"}, flags...)...), nil)
	if err != nil || !strings.Contains(lastLink(screen), "#/pair?code=") {
		p.t.Fatalf("%v:\n%s", err, screen)
	}
	return lastLink(screen)
}

func (p project) pairedBrowser() tab {
	b := newBrowser(p.t)
	b.open(p.pairingLink())
	b.sees(".card")
	return b
}

// proposeRefunds returns the agent's session, and the id and the link that it was given.
func (p project) proposeRefunds() (agent *mcp.ClientSession, id, link string) {
	data, err := os.ReadFile("testdata/viewer/refunds.json")
	p.must(err)
	var arguments map[string]any
	p.must(json.Unmarshal(data, &arguments))
	agent, err = p.session("")
	p.must(err)
	link = lastLink(p.ask(agent, "propose", arguments))
	_, id, _ = strings.Cut(link, "request=")
	return agent, id, link
}

func card(id string) string { return `.card[data-card="` + id + `"]` }
func edge(from, to string) string {
	return `button.edge[data-from="` + from + `"][data-to="` + to + `"]`
}

const transform = `$(".plane").style.transform`

func TestViewerExplores(t *testing.T) {
	p := shopWithPlan(t)
	b := newBrowser(t)
	b.open(p.status().Viewer)
	b.sees(card("payments"), "Payments", "Takes the money.", "question")
	b.sees(".frame", "Domain")
	b.sees(edge("orders", "payments")+".confirmed", "charges")
	b.sees(edge("web", "store")+".violating", "violating")
	fitted := evaluate[string](b, transform)

	b.click(card("payments"), "")
	b.sees("aside", "never stores", "A declined card", "go test ./payments", "Should a failed charge", "Money is counted in cents", "card.go")
	b.sees(card("mail") + ".dim")
	b.lacks(card("orders") + ".dim")
	b.until(`$$("aside a.editor").some(a => a.href === %s)`, "vscode://file"+p.Root+"/payments/card.go:6")
	for editor, want := range map[string]string{"VS Code": "vscode://file/C:/my%20shop/a/b.go:6", "JetBrains": "idea://open?file=C:/my%20shop/a/b.go&line=6"} {
		const onWindows = `import("./js/links.js").then(({editorAddress}) => editorAddress(%s, %s, 6))`
		if got := evaluate[string](b, onWindows, editor, `C:\my shop/a/b.go`); got != want {
			t.Errorf("on Windows a link is %s, want %s", got, want)
		}
	}
	b.until(`navigator.clipboard.writeText = async text => window.copied = text`)
	b.click(".prompts button", "Build")
	b.until(`copied.startsWith("Build the node payments")`)
	b.click(card("payments")+" ~ "+edge("orders", "payments"), "")
	b.sees("aside", "Orders charges Payments", "confirmed", "orders/checkout/checkout.go:8")
	b.sees("aside mark .string", `"shop/payments"`)
	b.press(kb.Escape)
	b.lacks("aside")
	b.until(transform+` === %s`, fitted)

	x, y := b.locate(card("orders"), "")
	b.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.sees(".crumbs [aria-current]", "Orders")
	b.sees(card("orders.checkout"), "turns a cart into an order")
	b.sees(card("web") + ".outside")
	b.sees(card("payments") + ".outside")
	b.do(chromedp.Reload())
	b.sees(card("orders.checkout"))
	b.click(".crumbs a", "shop")
	b.sees(card("mail") + ".inside")

	b.lacks(".minimap")
	for range 3 {
		b.click(`[aria-label="Zoom in"]`, "")
	}
	b.sees(".minimap")
	zoomed := evaluate[string](b, transform)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, 700, 500, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 600, 450, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, 600, 450, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.until(transform+` !== %s`, zoomed)
	b.lacks("aside")
	b.click(`[aria-label="Fit"]`, "")
	b.until(transform+` === %s`, fitted)

	b.tabTo("select", "Runtime")
	b.press("R")
	b.sees(".card.database", "PostgreSQL")
}

func TestViewerSearchesAndMapsCode(t *testing.T) {
	p := shopWithPlan(t)
	b := newBrowser(t)
	b.open(p.status().Viewer)
	b.press("k", kb.ModifierCtrl)
	b.press("zzzz")
	b.sees("dialog", "Nothing is named")
	b.press("\b\b\b\bcheckout")
	b.click("[role=option]", "orders.checkout")
	b.sees(card("orders.checkout") + "[aria-pressed=true]")

	b.press("k", kb.ModifierCtrl)
	b.press("Charge")
	b.click("[role=option]", "payments/card.go")
	b.sees(".body .listing", "func Charge(cents int)")
	b.click(".head a", "Calls")
	b.sees(".butterfly", "Place", "orders/checkout/checkout.go:14", "Query")
	b.click(".head a", "Impact")
	b.sees(".steps", "Serve", "Place", "Charge")
	b.sees(".steps", "TestPlace")
	b.click(".head a", "Path")
	b.click(".reply input", "")
	b.press("cmd/shop/main.go\r")
	b.until(`$$(".steps b").map(e => e.textContent).join() === "main,Serve,Place,Charge"`)

	b.press("k", kb.ModifierCtrl)
	b.press("tried again")
	b.click("[role=option]", "Should a failed charge")
	b.sees("aside", "Payments", "Should a failed charge")
	b.press(kb.Escape)
	b.lacks("aside")

	b.click("header a", "Matrix")
	b.click("td a.violating", "")
	b.sees("aside", "The web layer writes no SQL", `import "shop/store"`)
	b.click("aside a", "writes no SQL")
	b.sees(".rule[open]", "1 new violation", "Ask the catalog", "web/admin.go:3")
	b.click("header a", "Overview")
	b.sees(".overview", "Depth 2")
	b.until(`$$(".overview .links path").length === $$(".overview a").length - $$(".overview a").filter(a => a.getBBox().y < 200).length`)
	b.click(".overview a", "Orders")
	b.sees(".crumbs [aria-current]", "Orders")
}

func TestViewerShowsWhatToolsLinkTo(t *testing.T) {
	p := shopWithPlan(t)
	b := newBrowser(t)
	p.Git("switch", "-qc", "loyalty")
	p.Write("loyalty/points.go", "package loyalty\n\nimport \"shop/mail\"\n\nfunc Thank() { mail.Send(\"\") }\n")
	p.Remove(".corbel/rules/web-has-no-sql.md")
	p.Commit("Add points")
	p.Git("switch", "-q", "main")
	p.Write("long.txt", strings.Repeat("line\n", 2499)+"line 2500\n"+strings.Repeat("line\n", 9))
	for _, c := range []struct{ command, selector, text string }{
		{"map orders", card("orders.cart"), "cart"},
		{"map --flow runtime", ".card.database", "PostgreSQL"},
		{"inspect node:mail", "aside", "Sends receipts"},
		{"inspect orders/cart/cart.go", ".listing", "package cart"},
		{"inspect Price", ".listing", "func Price"},
		{"inspect long.txt:2500-2502", ".listing mark", "line 2500"},
		{"impact Charge", ".steps", "Serve"},
		{"impact Serve --to node:store", ".steps", "Query"},
		{"inspect rule:money-is-cents", ".rule[open]", "A decimal type"},
		{"diff --graph main...loyalty", card("loyalty") + ".added[aria-pressed=true]", "added"},
	} {
		b.open(lastLink(p.run(strings.Fields(c.command)...)))
		b.sees(c.selector, c.text)
	}
	b.click("button", "Next")
	b.sees(edge("loyalty", "mail") + ".added[aria-pressed=true]")
	b.click("button", "Next")
	b.sees(".item[aria-current]", "removed", "web-has-no-sql")
	b.open(p.status().Viewer + "#/compare?range=main...nowhere")
	b.sees("[role=alert]", "nowhere")
	b.open(p.status().Viewer + "#/map?node=nothing")
	b.sees(".empty", `no node "nothing"`)
}

func TestViewerUpdatesLiveAndKeepsItsPlace(t *testing.T) {
	p := shopWithPlan(t)
	first := p.pairedBrowser()
	b := first.another() // it hears of changes through the first
	b.open(p.status().Viewer + "#/map?node=orders")
	b.click(card("orders.cart"), "")
	b.sees("aside", "cart.go")
	b.press("+")
	view := evaluate[string](b, transform)

	p.Write("orders/cart/coupon.go", "package cart\n\nimport \"shop/mail\"\n\nfunc remind() { mail.Send(\"\") }\n")
	b.sees("aside", "coupon.go", "Mail")
	b.sees(card("orders.cart")+"[aria-pressed=true]:focus", "diff")
	b.until(transform+` === %s`, view)
	p.Commit("Remind")
	b.lacks(card("orders.cart") + " .badge")

	b.until(`document.title.startsWith("(1) ")`)
	b.click("header a", "Inbox")
	b.click("textarea", "")
	b.press("Leave it")
	p.proposeRefunds()
	b.until(`document.title.startsWith("(2) ")`)
	first.until(`document.title.startsWith("(2) ")`)
	b.sees("a.box", "Let customers ask for a refund")
	b.press(" to them.")
	b.click("button", "Answer")
	b.sees(".note", "Leave it to them.")
	b.until(`document.title.startsWith("(1) ")`)
	contains(t, p.run("inspect", "node:payments"), "answer", "Leave it to them.")
}

func TestViewerApprovesInPart(t *testing.T) {
	p := shopWithPlan(t)
	b := p.pairedBrowser()
	agent, id, link := p.proposeRefunds()
	heard := make(chan string)
	go func() {
		answer := "waits for a person"
		for strings.Contains(answer, "waits for a person") {
			answer = p.ask(agent, "wait", map[string]any{"id": id})
		}
		heard <- answer
	}()

	b.click("a.waiting", "1 proposal")
	b.until(`location.href === %s`, link)
	b.click(card("refunds")+".added[aria-pressed=true]", "Refunds")
	b.sees("aside", "No more is refunded")
	b.press(kb.Escape)
	b.sees(card("mail") + ".changed")
	b.sees(edge("refunds", "payments")+".added", "reverses")
	b.sees(".item .diff", "+# Refunds")
	b.sees(".item:nth-child(4)", "Destructive", "-Sends receipts and notices.")
	b.click(".item:nth-child(2) .accept", "")
	b.sees(".item:nth-child(1) .accept[aria-pressed=true]") // the edge needs its node
	b.sees(".footer .primary:disabled", "2 to decide")

	// What was chosen does not carry over to a request that has changed.
	mail := p.Path(".corbel/nodes/mail.md")
	original, err := os.ReadFile(mail)
	p.must(err)
	p.Write(".corbel/nodes/mail.md", string(original)+"\nIt never spams.\n")
	b.sees(".footer", "changed while you were reading", "3 to decide")
	b.sees(".item:nth-child(4)", "Stale")
	p.Write(".corbel/nodes/mail.md", string(original))
	b.sees(".footer", "4 to decide")

	b.click("button", "Accept all")
	b.click(".item:nth-child(3) .reject", "")
	b.click(".item:nth-child(3) textarea", "")
	b.press("Only support may refund.")
	b.click(".footer textarea", "")
	b.press("Start with cards.")
	b.click(".footer .primary", "Send: 3 of 4 accepted")
	b.sees(".notice.good", "3 of 4 accepted")
	contains(t, <-heard, "3 of 4 accepted", "> Start with cards.", "3. rejected: create edge web -> refunds\n> Only support may refund.")
	if got, want := p.Git("status", "--short"), "M .corbel/nodes/mail.md\n?? .corbel/nodes/refunds.md"; strings.TrimSpace(got) != want {
		t.Errorf("git status gives %q, want %q", got, want)
	}
	b.sees(card("refunds"), "to build")
}

func TestViewerByKeyboardAlone(t *testing.T) {
	p := shopWithPlan(t)
	b := p.pairedBrowser()
	agent, id, _ := p.proposeRefunds()
	b.until(`document.title.startsWith("(2) ")`)
	b.tabTo(card("orders"), "")
	b.press("\r")
	b.sees("aside", "From a cart")
	b.press("\r")
	b.sees(card("orders.cart"))
	b.press(kb.ArrowDown)
	b.sees(".card:focus")
	b.tabTo(card("orders.checkout"), "")
	b.press(kb.ArrowDown)
	b.lacks(card("orders.checkout") + ":focus")
	b.press(kb.Backspace)
	b.sees(card("orders"))

	b.tabTo("header a", "Outline")
	b.press("\r")
	b.sees("article", "Web", "1 violation", "Uses", "Store", "violating")
	b.tabTo(`article a[href*="card=web&to=store"]`, "Store")
	b.press("\r")
	b.sees("aside:focus", `import "shop/store"`)
	b.press(kb.Escape)
	b.sees(`article a[href*="card=web&to=store"]:focus`)
	b.tabTo(`article a[href$="node=orders"]`, "3 parts")
	b.press("\r")
	b.sees("section", "Neighbours outside", "Payments")
	b.until(`$$("a[href], button, select, input, textarea").every(e => e.textContent.trim() || e.ariaLabel || e.labels?.length)`)

	b.press("k", kb.ModifierCtrl)
	b.press("cents\r")
	b.sees(".rule[aria-current]", "Money is counted in cents")

	b.tabTo("header a", "Inbox")
	b.press("\r")
	b.tabTo("a.box", "refund")
	b.press("\r")
	b.tabTo("button", "Accept all")
	b.press(" ")
	b.tabTo(".primary", "Send")
	b.press("\r")
	b.sees(".notice.good", "4 of 4")
	contains(t, p.ask(agent, "wait", map[string]any{"id": id}), "4 of 4 accepted")
}

func TestViewerFitsHalfAScreen(t *testing.T) {
	p := shopWithPlan(t)
	b := p.pairedBrowser()
	_, id, _ := p.proposeRefunds()
	b.do(chromedp.EmulateViewport(720, 800))
	for _, route := range []string{"map?card=payments", "code?target=Place&view=calls", "matrix", "overview", "outline", "rules", "compare", "todos", "sessions", "memory", "preview", "inbox", "inbox?request=" + id} {
		b.open(p.status().Viewer + "#/" + route)
		if beyond := evaluate[[]string](b, `$$("header a, button, select, input").filter(e => e.checkVisibility() && !e.closest(".stage") && e.getBoundingClientRect().right > innerWidth).map(e => e.outerHTML)`); len(beyond) > 0 {
			t.Errorf("%s has controls outside the window: %q", route, beyond)
		}
	}
	b.locate(".footer button", "Accept all")
	b.until(`$(%s).getBoundingClientRect().width / $(%[1]s).offsetWidth > 0.9`, card("refunds"))
	b.locate(card("refunds"), "")

	// The first click of two opens the inspector over this card.
	b.open(p.status().Viewer)
	x, y := b.locate(card("store"), "")
	b.do(chromedp.MouseClickXY(x, y))
	b.sees("aside", "The only way")
	b.until(`document.elementFromPoint(%s, %s).closest("aside")`, x, y)
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.sees(".browser", "store.go")
}

func TestViewerStartsFromNothing(t *testing.T) {
	p := shopWithPlan(t)
	p.Git("rm", "-qr", ".")
	p.Commit("Clear")
	b := newBrowser(t)
	b.open(p.pairingLink())
	b.sees(".empty", "Nothing here yet")
	p.run("propose", "--from", "template", "web-app")
	b.click(".empty a", "See it drawn")
	b.sees(card("server") + ".added")
	b.until(`location.hash += "&step=16"`)
	b.until(`$(".item:nth-child(16) .diff")?.checkVisibility() && $(".item:nth-child(16)").getBoundingClientRect().top < innerHeight`)
	b.click("button", "Accept all")
	b.tabTo(".primary", "Send")
	b.press("\r")
	b.sees(card("server"), "to build")
	b.sees(".stage:focus")
}

func TestARequestHidesNothingAndOffersOnlyWhatCanBeAccepted(t *testing.T) {
	p := shopWithPlan(t)
	b := p.pairedBrowser()
	agent, err := p.session("")
	p.must(err)
	b.open(lastLink(p.ask(agent, "propose", map[string]any{"title": "Odd", "ops": []any{
		map[string]any{"op": "update", "type": "node", "id": "store", "text": "Plain\U000E0041\u200b text"},
		map[string]any{"op": "update", "type": "node", "id": "mail", "text": "One."},
		map[string]any{"op": "update", "type": "node", "id": "mail", "text": "Two.", "title": "Post"},
	}})))
	b.sees(".diff", "Plain‹U+E0041›‹U+200B› text")
	p.Write(".corbel/nodes/mail.md", "# Mail\n\nThree.\n")
	b.sees(".item:nth-child(2)", "Stale")
	b.click("button", "Accept all")
	b.click(".footer .primary", "Send: 1 of 3")
	b.sees(".notice.good", "1 of 3")
}
