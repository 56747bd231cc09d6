-- For wrk: posts the payloads in turn, each time as a new delivery.
local signatures, bodies, run, sent = {}, {}, nil, 0

function init(arguments)
  local lines = io.lines(arguments[1])
  for signature in lines do
    table.insert(signatures, signature)
    table.insert(bodies, lines())
  end
  run = arguments[2]
end

function request()
  sent = sent + 1
  local index = sent % #bodies + 1
  return wrk.format("POST", nil, {
    ["Content-Type"] = "application/json",
    ["X-GitHub-Event"] = "pull_request",
    -- As scattered in the index as GitHub's random ids are.
    ["X-GitHub-Delivery"] = string.format("%08x-%s-%d", math.random(2 ^ 30), run, sent),
    ["X-Hub-Signature-256"] = signatures[index],
  }, bodies[index])
end
