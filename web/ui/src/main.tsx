document.getElementById("root")?.append("Tenon");
