package compare

import (
	"cmp"
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

//go:embed report.css
var styleSheet string

// NewHTML returns a report that writes one self-contained page when it is
// closed. The page has no script. Its totals cover every record, and its
// findings are a sample that is spread over each file.
func NewHTML(w io.Writer) Report { return &htmlReport{out: output{w: w}} }

// The page is held until the verdict is known, so past these sizes it takes no more files.
const (
	detailBytes = 2 << 20
	listBytes   = 1 << 20
)

type htmlReport struct {
	out output
	all combined
	// list has a row for each file, and the others a section for each damaged one.
	list, heatmaps, records output
	unlisted, undetailed    int

	summary *Summary
	heatmap heatmap
	samples [causeCount]sample
}

func (r *htmlReport) Begin(s *Summary) {
	r.summary, r.heatmap, r.samples = s, heatmap{histograms: map[int]*histogram{}}, [causeCount]sample{}
}

func (r *htmlReport) Wants(m Mark) bool {
	r.heatmap.add(m)
	return !r.full() && r.samples[m.Cause].wants()
}

func (r *htmlReport) full() bool { return len(r.heatmaps.text)+len(r.records.text) >= detailBytes }

func (r *htmlReport) Add(f *Finding) error {
	r.samples[f.Cause].add(article{f.Record, drawArticle(r.summary, f)})
	return nil
}

func (r *htmlReport) End() error {
	s := r.summary
	r.all.add(s)
	name := escaped(s.File)
	switch {
	case s.Damaged == 0:
	case r.full():
		r.undetailed++
	default:
		name = r.link(name)
		r.detail(s)
	}
	r.listFile(s, name)
	return nil
}

// link leads to the section of the file that has just ended.
func (r *htmlReport) link(name string) string {
	return fmt.Sprintf(`<a href="#file%d">%s</a>`, r.all.files, name)
}

// listFile adds a file to the table of files. Its name is markup.
func (r *htmlReport) listFile(s *Summary, name string) {
	if len(r.list.text) >= listBytes {
		r.unlisted++
		return
	}
	r.list.print(`<tr class="`, statusClass(s.Damaged, s.Err != nil), `"><th>`, name, "<td>", escaped(s.verdict()), notesOf(s), "<td>", grouped(s.Records))
}

func (r *htmlReport) detail(s *Summary) {
	r.heatmaps.print("<h2>Where the damage lies in ", escaped(s.File), "</h2>")
	r.heatmap.draw(&r.heatmaps, s)

	var articles []article
	for _, sample := range r.samples {
		articles = append(articles, sample.articles...)
	}
	slices.SortStableFunc(articles, func(a, b article) int { return cmp.Compare(a.record, b.record) })
	out := &r.records
	out.print(fmt.Sprintf(`<section id="file%d"><h2>Damaged records in `, r.all.files), escaped(s.File), "</h2>")
	if shown := int64(len(articles)); shown < s.Damaged {
		out.print(`<p class="aside">A sample of `, grouped(shown), " of the ", grouped(s.Damaged),
			", spread evenly over the file for each cause. The totals and the picture count them all.</p>")
	}
	for _, c := range articles {
		out.print(c.markup)
	}
	if command, caveats := s.fix(); command != "" {
		out.print(`<h2>To fix the file as it is</h2><pre>`, escaped(command), "</pre><p>", escaped(strings.Join(caveats, " ")), "</p>")
	}
	out.print("</section>")
}

func (r *htmlReport) Close() error {
	if r.all.files == 0 {
		return nil
	}
	out := &r.out
	verdict, _ := r.verdict()
	r.head(verdict, r.all.foundCauses())
	r.overview()
	out.text = append(out.text, r.records.text...)
	out.aside("%s did not fit on this page", r.undetailed, "more damaged file")
	out.print("</main></body></html>\n")
	return out.flush()
}

func (r *htmlReport) verdict() (verdict, figures string) {
	if r.all.files == 1 {
		return r.summary.File + ": " + r.summary.verdict(), r.summary.figures()
	}
	return r.all.verdict(), r.all.figures()
}

// head opens the page, with a rule to filter by each of the causes.
func (r *htmlReport) head(title string, causes []Cause) {
	r.out.print(`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">`,
		`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
		"<title>", escaped(title), "</title><style>\n", styleSheet)
	for _, cause := range causes {
		r.out.text = fmt.Appendf(r.out.text, "body:has(#%[1]s:checked) article:not(.%[1]s) { display: none }\n", cause)
	}
	r.out.print("</style></head><body>")
}

// overview writes the verdict and the totals, and leaves the main element open.
func (r *htmlReport) overview() {
	out := &r.out
	verdict, figures := r.verdict()
	out.print(`<header class="`, statusClass(r.all.Damaged, r.all.unfinished > 0), `"><h1>`, escaped(verdict), "</h1><p>", figures, ".</p>")
	if r.all.files == 1 {
		out.print(notesOf(r.summary))
	}
	out.print("</header><main>")
	r.files()
	out.text = append(out.text, r.heatmaps.text...)
	r.filter()
}

// filter is radio buttons and style rules, so that it works where scripts are blocked.
func (r *htmlReport) filter() {
	if r.all.Damaged == 0 {
		return
	}
	choice := func(attributes, name, meaning string, n int64) {
		r.out.print(`<label><input type="radio" name="cause" `, attributes, "><b>", grouped(n), "</b> ", name, "<small>", meaning, "</small></label>")
	}
	r.out.print(`<nav aria-label="Filter by cause">`)
	choice(`id="every-cause" checked`, "of every cause", "choose a cause to filter the records", r.all.Damaged)
	for _, cause := range r.all.foundCauses() {
		choice(`id="`+cause.String()+`"`, cause.String(), cause.meaning(), r.all.Causes[cause])
	}
	r.out.print("</nav>")
}

func (r *htmlReport) files() {
	if r.all.files == 1 {
		return
	}
	r.out.print(`<table class="files"><thead><tr><th>File<th>Verdict<th>Records<tbody>`, string(r.list.text), "</table>")
	r.out.aside("And %s", r.unlisted, "more file")
}

// aside mentions what was left out, if anything was.
func (o *output) aside(format string, n int, noun string) {
	if n > 0 {
		o.print(`<p class="aside">`, fmt.Sprintf(format, counted(int64(n), noun)), ".</p>")
	}
}

func notesOf(s *Summary) (markup string) {
	for _, note := range s.words(s.Notes...) {
		markup += `<p class="aside">Note: ` + escaped(note) + ".</p>"
	}
	return markup
}

func statusClass(damaged int64, unfinished bool) string {
	if damaged > 0 || unfinished {
		return "bad"
	}
	return "good"
}

// escaped is the one way by which data reaches the page.
func escaped[Text string | []byte](data Text) string {
	return html.EscapeString(record.Printable(string(data)))
}

func escapedName(name string) string { return escaped(excerpt([]byte(name), 0, textValueBytes)) }
