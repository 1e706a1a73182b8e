package viewer

import "corbel/engine/audit"

// maxSent is how many answers of the audit are listed.
const maxSent = 100

// errNoAudit is because an answer may hold what has been hidden since.
const errNoAudit forbidden = "Only a paired browser sees what was sent. To pair this one, run `corbel open` in your own terminal."

// sent lists what agents were sent, without the texts. With an id it has that answer alone, and its text.
func (c *call) sent() (any, error) {
	if !c.paired {
		return nil, errNoAudit
	}
	holding, err := c.query()
	if err != nil {
		return nil, err
	}
	q := audit.Query{ID: c.arg("id"), Session: c.arg("session"), Holding: holding, Limit: maxSent}
	report, err := audit.Read(c.Repo, q)
	if q.ID == "" {
		for i := range report.Sent {
			report.Sent[i].Text = ""
		}
	}
	return verbatim{report}, err
}
