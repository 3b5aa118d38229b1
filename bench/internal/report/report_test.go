package report

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		row             Row
		result, verdict string
	}{
		{Row{Target: Faster(1.5), Value: 1.5}, "1.50×", "met"},
		{Row{Target: Faster(1.5), Value: 1.499}, "1.49×", "**missed**"},
		{Row{Target: Within(1.2), Value: 1.201}, "1.21×", "**missed**"},
		{Row{Target: Within(3), Value: 0.5}, "0.50×", "met"},
		{Row{Target: Under(120, "B"), Value: 120.2}, "121 B", "**missed**"},
		{Row{Target: Within(3), Unmeasured: "no jq"}, "", "not measured: no jq"},
		{Row{Ours: "5 MB/s"}, "", ""},
	} {
		if result, verdict := c.row.result(), c.row.verdict(); result != c.result || verdict != c.verdict {
			t.Errorf("%+v: got %q, %q; want %q, %q", c.row, result, verdict, c.result, c.verdict)
		}
	}
}

func TestChartDrawsOnlyJudgedRows(t *testing.T) {
	chart := Chart([]Row{
		{Work: "`a` < b", Target: Faster(1), Value: 100},
		{Work: "absent", Target: Faster(1), Unmeasured: "no peer"},
	})
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(chart), &svg); err != nil {
		t.Fatal(err)
	}
	if texts := strings.Join(svg.Texts, "\n"); !strings.Contains(texts, "a < b") || strings.Contains(texts, "absent") {
		t.Errorf("the labels are:\n%s", texts)
	}
}
