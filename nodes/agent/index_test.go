package agent

import (
	"fmt"
	"slices"
	"testing"

	"tenon/graph"
	"tenon/nodes"
)

// Each of 20 actions on each of 25 things makes a tool. A query puts both otherwise than a description does.
var (
	actions = [][4]string{
		{"create", "creating", "생성합니다", "생성하려면"}, {"delete", "deleting", "삭제합니다", "삭제해줘"}, {"list", "listing", "나열합니다", "나열해"},
		{"update", "updating", "수정합니다", "수정하기"}, {"archive", "archived", "보관합니다", "보관하고"}, {"restore", "restoring", "복원합니다", "복원해줘"},
		{"export", "exports", "내보냅니다", "내보내기"}, {"import", "importing", "가져옵니다", "가져오기"}, {"approve", "approved", "승인합니다", "승인해"},
		{"cancel", "cancelling", "취소합니다", "취소할래"}, {"copy", "copying", "복사합니다", "복사해서"}, {"share", "sharing", "공유합니다", "공유하려고"},
		{"lock", "locking", "잠급니다", "잠그기"}, {"merge", "merging", "병합합니다", "병합해줘"}, {"print", "printed", "인쇄합니다", "인쇄할"},
		{"verify", "verifying", "검증합니다", "검증하고"}, {"assign", "assigning", "배정합니다", "배정해"}, {"translate", "translating", "번역합니다", "번역해줘"},
		{"tag", "tagging", "분류합니다", "분류하기"}, {"submit", "submitted", "제출합니다", "제출하려면"},
	}
	things = [][3]string{
		{"invoice", "invoices", "청구서"}, {"order", "orders", "주문"}, {"customer", "customers", "고객"}, {"ticket", "tickets", "문의"},
		{"shipment", "shipments", "배송"}, {"refund", "refunds", "환불"}, {"contract", "contracts", "계약서"}, {"report", "reports", "보고서"},
		{"meeting", "meetings", "회의"}, {"employee", "employees", "직원"}, {"product", "products", "상품"}, {"coupon", "coupons", "쿠폰"},
		{"payment", "payments", "결제"}, {"address", "addresses", "주소"}, {"photo", "photos", "사진"}, {"survey", "surveys", "설문"},
		{"budget", "budgets", "예산"}, {"policy", "policies", "정책"}, {"warehouse", "warehouses", "창고"}, {"vehicle", "vehicles", "차량"},
		{"booking", "bookings", "예약"}, {"receipt", "receipts", "영수증"}, {"message", "messages", "메시지"}, {"quote", "quotes", "견적"},
		{"branch", "branches", "지점"},
	}
)

// generated returns 500 tools and a query for each. Korean tools have names that give nothing away.
func generated(korean bool) (tools []nodes.Tool, queries []string) {
	schema := graph.MustSchema(`{"type":"object","properties":{"id":{"type":"string","description":"Which one. 대상의 번호."}}}`)
	for _, action := range actions {
		for _, thing := range things {
			name, description := action[0]+"_"+thing[0], fmt.Sprintf("Use this to %s one %s of the company.", action[0], thing[0])
			query := fmt.Sprintf("%s the %s", action[1], thing[1])
			if korean {
				name, description = fmt.Sprint("t", len(tools)), fmt.Sprintf("회사의 %s을(를) %s.", thing[2], action[2])
				query = fmt.Sprintf("지난 %s도 %s", thing[2], action[3])
			}
			tools, queries = append(tools, nodes.Tool{Name: name, Node: name, Description: description, Parameters: schema}), append(queries, query)
		}
	}
	return tools, queries
}

func TestSearchFindsEachOf500Tools(t *testing.T) {
	for _, korean := range []bool{false, true} {
		tools, queries := generated(korean)
		c, err := newCatalogue(tools, nil, false)
		if err != nil || len(tools) != 500 || len(c.definitions()) != 1 {
			t.Fatalf("%d tools begin as %d definitions (%v)", len(tools), len(c.definitions()), err)
		}
		x, first := newIndex(c.hidden, c.wire), 0
		for i, query := range queries {
			switch hits := x.search(query, maxHits); slices.Index(hits, tools[i].Name) {
			case -1:
				t.Errorf("%q found %v, and not %s", query, hits, tools[i].Name)
			case 0:
				first++
			}
		}
		if t.Logf("korean %t: %d of 500 come first", korean, first); first < 475 {
			t.Fail()
		}
	}
}

func BenchmarkDiscovery(b *testing.B) {
	for _, language := range []string{"english", "korean"} {
		tools, queries := generated(language == "korean")
		b.Run(language+"/index", func(b *testing.B) {
			for b.Loop() {
				newIndex(tools, nil)
			}
		})
		b.Run(language+"/search", func(b *testing.B) {
			x := newIndex(tools, nil)
			for i := 0; b.Loop(); i++ {
				x.search(queries[i%len(queries)], maxHits)
			}
		})
	}
}
