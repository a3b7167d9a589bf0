package compare

import (
	"fmt"
	"io"
)

// NewHTMLList returns the page of [NewHTML] for [Check]. In place of a sample it
// lists the first limit problems of each file, or with [NoLimit] all of them.
func NewHTMLList(w io.Writer, limit int) Report {
	return &htmlList{htmlReport: htmlReport{out: output{w: w}}, limiter: limiter{limit: limit}}
}

// An htmlList writes findings as they come, so that memory stays flat. The
// verdict comes last, and the style sheet shows it first.
type htmlList struct {
	htmlReport
	limiter
	opened bool
}

func (r *htmlList) Begin(s *Summary) {
	r.htmlReport.Begin(s)
	r.shown = 0
}

func (r *htmlList) Wants(m Mark) bool {
	r.heatmap.add(m)
	return r.limiter.Wants(m)
}

func (r *htmlList) open() {
	if r.opened {
		return
	}
	var causes []Cause
	for cause := causeSyntax; cause <= causeControlTotal; cause++ {
		causes = append(causes, cause)
	}
	r.opened = true
	r.head("flatiron check", causes)
	r.out.print(`<div class="problems">`)
}

func (r *htmlList) Add(f *Finding) error {
	if r.open(); r.shown == 1 {
		r.out.print(fmt.Sprintf(`<h2 id="file%d">Problems in `, r.all.files+1), escaped(r.summary.File), "</h2>")
	}
	r.out.print(drawArticle(r.summary, f))
	return r.out.spill()
}

func (r *htmlList) End() error {
	s := r.summary
	r.open()
	r.all.add(s)
	name := escaped(s.File)
	if r.shown > 0 {
		name = r.link(name)
		r.out.aside("%s not shown", int(s.Damaged)-r.shown, "more problem")
	}
	if s.Damaged > 0 && s.Records > 0 && !r.full() {
		r.heatmaps.print("<h2>Where the problems lie in ", escaped(s.File), "</h2>")
		r.heatmap.draw(&r.heatmaps, s)
	}
	r.listFile(s, name)
	return r.out.flush()
}

func (r *htmlList) Close() error {
	if r.all.files == 0 {
		return nil
	}
	r.out.print("</div>")
	r.overview()
	r.out.print("</main></body></html>\n")
	return r.out.flush()
}
