package main

// These look at the viewer on any checkouts, which CORBEL_SURVEY lists as PATH does folders. docs/benchmarks.md has the commands.

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// surveyed returns the link of a checkout's viewer, on a daemon that has just indexed it.
func surveyed(t testing.TB, dir string) string {
	run := func(arguments ...string) []byte {
		out, err := exec.Command("corbel", append([]string{"-C", dir}, arguments...)...).Output()
		if err != nil {
			t.Fatalf("corbel %v in %s: %v", arguments, dir, err)
		}
		return out
	}
	run("daemon", "stop")
	run("daemon", "start")
	t.Cleanup(func() { run("daemon", "stop") })
	run("index")
	var status reported
	if err := json.Unmarshal(run("status", "--json"), &status); err != nil {
		t.Fatal(err)
	}
	return status.Viewer
}

// inspectLevel returns what is wrong with the picture on the canvas, and the size of its smallest text.
const inspectLevel = `{
	const faults = [], box = e => e.getBoundingClientRect();
	const textBox = e => { const range = document.createRange(); range.selectNodeContents(e); return range.getBoundingClientRect(); };
	const things = [...$$(".card, .caption").map(e => [e, box(e)]), ...$$("button.edge, .frame span").map(e => [e, textBox(e)])];
	things.forEach(([e, a], i) => things.slice(0, i).forEach(([other, b]) => {
		if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5)
			faults.push("overlap: " + e.innerText + " | " + other.innerText);
	}));
	for (const name of $$(".card .name")) {
		const [a, b] = [textBox(name), box(name.parentElement)];
		if (a.left < b.left || a.right > b.right || a.top < b.top || a.bottom > b.bottom) faults.push("clipped: " + name.innerText);
	}
	const stage = box($(".stage")), zoom = new DOMMatrix($(".plane").style.transform).a;
	for (const [e, a] of things) if (a.left < stage.left || a.right > stage.right || a.top < stage.top || a.bottom > stage.bottom) faults.push("not fitted: " + e.innerText);
	const sizes = $$(".plane .card > span, .plane .badge, button.edge, .caption, .frame span").map(e => parseFloat(getComputedStyle(e).fontSize)).filter(Boolean);
	return {faults, text: Math.min(99, ...sizes) * zoom};
}`

// survey looks at every level of every flow.
func survey(t *testing.T, link string) {
	b := newBrowser(t)
	b.open(link)
	levels := evaluate[[][2]string](b, `{
		const get = async path => (await fetch("api/" + path)).json(), under = n => n.parts ? [[n.flow, n.id], ...n.children.flatMap(under)] : [];
		return (await Promise.all((await get("project")).flows.map(flow => get("tree?flow=" + flow.id)))).flatMap(under);
	}`)
	var sizes []float64
	for _, level := range levels {
		b.until(`(location.hash = "#/map?" + new URLSearchParams({flow: %s, node: %s}), true)`, level[0], level[1])
		b.until(settled+` && $(".crumbs [aria-current]").hash === "#/map?" + new URLSearchParams([["flow", %s], ["node", %s]].filter(pair => pair[1]))`, level[0], level[1])
		found := evaluate[struct {
			Faults []string
			Text   float64
		}](b, inspectLevel)
		if sizes = append(sizes, found.Text); len(found.Faults) > 0 {
			t.Errorf("%v: %q", level, found.Faults)
		} else if found.Text < 13 {
			t.Logf("%v: text of %.1f px", level, found.Text)
		}
	}
	if t.Logf("%d levels; the smallest text has %.1f px at the top and %.1f px anywhere", len(levels), sizes[0], slices.Min(sizes)); sizes[0] < 13 {
		t.Error("the top level's text is under 13 px")
	}
}

func TestNothingOverlaps(t *testing.T) {
	t.Run("shop", func(t *testing.T) {
		p := shopWithPlan(t)
		for _, shape := range strings.Fields("rounded rectangle capsule document database note ellipse diamond hexagon parallelogram cloud actor") {
			p.Write(".corbel/nodes/"+shape+".md", "---\nflow: shapes\nshape: "+shape+"\nlocked: true\nedges: [{to: note, label: leads to, kind: concept}]\n---\n# WWW "+strings.Repeat(shape+" ", len(shape))+"\n\nA shape.\n")
		}
		p.Write(".corbel/flows/shapes.md", "# Shapes\n")
		survey(t, p.status().Viewer)
	})
	for _, dir := range filepath.SplitList(os.Getenv("CORBEL_SURVEY")) {
		t.Run(filepath.Base(dir), func(t *testing.T) { survey(t, surveyed(t, dir)) })
	}
}

// painted gives the time, by the page's own clock, of the first frame after the cards of a level are there.
const painted = `const painted = async id => {
	const frame = () => new Promise(requestAnimationFrame);
	while (!$(".card") || !$(".crumbs [aria-current]").hash.endsWith("node=" + id)) await frame();
	await frame();
	return performance.now();
};`

// BenchmarkViewer reports medians. Each first picture is by a new daemon, which has laid out nothing yet.
func BenchmarkViewer(b *testing.B) {
	for _, dir := range filepath.SplitList(os.Getenv("CORBEL_SURVEY")) {
		b.Run(filepath.Base(dir), func(b *testing.B) {
			page, times := newBrowser(b), map[string][]float64{}
			for b.Loop() {
				page.do(chromedp.Navigate("about:blank"))
				page.do(chromedp.Navigate(surveyed(b, dir)))
				for unit, time := range evaluate[map[string]float64](page, `{`+painted+`
					const first = await painted("root"), child = $(".card:has(.parts)").dataset.card;
					const visit = async id => { const start = performance.now(); location.hash = "#/map?node=" + id; return await painted(id) - start; };
					return {"first-ms": first, "new-level-ms": await visit(child), "seen-level-ms": await visit("root")};
				}`) {
					times[unit] = append(times[unit], time)
				}
			}
			for unit, all := range times {
				b.ReportMetric(slices.Sorted(slices.Values(all))[len(all)/2], unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

var pictures = flag.String("pictures", "", "write the README's pictures to this `folder`")

func TestPictures(t *testing.T) {
	p := shopWithPlan(t).in(filepath.Join(t.TempDir(), "shop")) // the page shows its folder's name
	p.Git("clone", "-q", ".", p.dir)
	t.Cleanup(func() { p.run("daemon", "stop") })
	b := p.pairedBrowser()
	_, _, request := p.proposeRefunds()
	for _, picture := range []struct{ name, link, theme, ground string }{
		{"canvas", p.status().Viewer, "light", "rgb(246, 246, 244)"},
		{"proposal", request, "dark", "rgb(21, 23, 27)"},
	} {
		b.do(chromedp.EmulateViewport(1440, 860), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: picture.theme}}})
			return err
		}))
		b.open(picture.link)
		b.until(`getComputedStyle(document.body).backgroundColor === %s`, picture.ground)
		if picture.name == "proposal" {
			b.click(".item:nth-child(1) .accept", "")
		}
		if *pictures != "" {
			data, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
			p.must(err)
			p.must(os.WriteFile(filepath.Join(*pictures, picture.name+".png"), data, 0o644))
		}
	}
}
