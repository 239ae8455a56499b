"""The composer: script -> checked model -> plan -> build -> image, and the tools around it."""
