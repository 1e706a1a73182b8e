package daemon

import (
	"bytes"
	"encoding/json"
	"io"

	"corbel/engine/git"
	"corbel/engine/workspace"
	"corbel/server/service"
)

// Links are the viewer's addresses for one checkout.
type Links struct {
	ReadOnly string `json:"readOnly"`
	// Pairing is set if it was asked for. It must reach no agent.
	Pairing string `json:"pairing,omitempty"`
}

// Open returns the viewer's links.
func (c *Conn) Open(repo git.Repo, opening service.Opening) (links Links, err error) {
	var out bytes.Buffer
	if err := c.Do(service.Request{Op: opOpen, Repo: repo, Opening: opening}, &out, func(service.Progress) {}); err != nil {
		return links, err
	}
	err = json.Unmarshal(out.Bytes(), &links)
	return links, err
}

func (d *daemon) openViewer(request service.Request, out io.Writer) (err error) {
	defer d.occupy()()
	var links Links
	if request.Opening.Forget {
		err = d.viewer.Forget()
	}
	if port := request.Opening.Port; port != nil && err == nil {
		err = d.viewer.FixPort(*port)
	}
	if err == nil {
		links.ReadOnly, err = d.viewer.Link(request.Repo)
	}
	if request.Opening.Pair && err == nil {
		links.Pairing, err = d.viewer.PairingLink(request.Repo)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(links)
}

// with serves the viewer. A page that is open keeps the daemon alive.
func (d *daemon) with(checkout git.Repo, work func(*workspace.Workspace) error) error {
	defer d.occupy()()
	return d.service.With(checkout, work)
}
