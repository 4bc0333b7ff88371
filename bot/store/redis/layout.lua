-- The layout in Redis, format 1, and what keeps its indexes in step. Every key begins with "umlbot:".
--
-- c:ID             hash   chat, place, revision, session, owner, updated
-- c:ID:inbox       hash   number -> request       c:ID:cancels   set of numbers
-- c:ID:outbox      hash   number -> outgoing      c:ID:receipts  list
-- c:ID:aside       hash   number -> failure       c:ID:blobs     hash
-- c:ID:aliases     set    "CHAT\nALIAS"           c:ID:attempts  set of tokens
-- c:ID:cached      set    keys of the cache
--
-- chat:CHAT        set    all its conversations   aliases:CHAT   hash   alias -> ID
-- drawn:CHAT       zset   ID by last use          settings:CHAT  hash
-- owned:OWNER      zset   ID by last use          pace:CHAT      when its allowance is whole again
-- used:drawn       zset   ID by last use          used:blank     the same, without a session
-- unfinished       set    ID                      cancelling     set    ID
-- waiting          zset   "NUMBER/ID" by arrival  posting        zset   ID by its next post's number
-- aside            zset   "NUMBER/ID" by number   seen           zset   message key by arrival
-- counted:COUNTER  zset   event by time           counters       zset   COUNTER by last event
-- values:SPACE     hash                           expiry:SPACE   zset   key by expiry
-- spaces           set    SPACE                   number         the last number given out
-- list:NAME        list                           lists          hash   NAME -> its last number
-- cache            hash                           cache:expiry   zset   and cache:size, in bytes
--
-- A full Redis refuses a script only at its first write, and only if that adds data. So an
-- operation is whole or not done, and those that begin by deleting still work.

local op = {}

local function call(command, key, ...)
    return redis.call(command, 'umlbot:' .. key, ...)
end

-- One clock for all processes. As text, since Lua would round a number to 14 digits.
local clock = redis.call('TIME')
local function time(seconds_from_now)
    return string.format('%.6f', clock[1] + clock[2] / 1e6 + (seconds_from_now or 0))
end

local function of(id, part)
    return 'c:' .. id .. (part and ':' .. part or '')
end

local function exists(id)
    return call('EXISTS', of(id)) == 1
end

local function next_number()
    return string.format('%d', call('INCR', 'number'))
end

local function first_post(id)
    local first
    for _, number in ipairs(call('HKEYS', of(id, 'outbox'))) do
        if not first or tonumber(number) < tonumber(first) then first = number end
    end
    return first
end

local function index_work(id)
    local post = first_post(id)
    if post then call('ZADD', 'posting', post, id) else call('ZREM', 'posting', id) end
    call((post or call('EXISTS', of(id, 'inbox')) == 1) and 'SADD' or 'SREM', 'unfinished', id)
    call(call('EXISTS', of(id, 'cancels')) == 1 and 'SADD' or 'SREM', 'cancelling', id)
end

local function index(id)
    local chat, owner, updated = unpack(call('HMGET', of(id), 'chat', 'owner', 'updated'))
    call('SADD', 'chat:' .. chat, id)
    if call('HSTRLEN', of(id), 'session') == 0 then
        call('ZADD', 'used:blank', updated, id)
        return
    end
    for _, key in ipairs({'used:drawn', 'drawn:' .. chat, 'owned:' .. owner}) do
        call('ZADD', key, updated, id)
    end
end

local function unindex(id)
    local chat, owner = unpack(call('HMGET', of(id), 'chat', 'owner'))
    call('SREM', 'chat:' .. chat, id)
    for _, key in ipairs({'used:blank', 'used:drawn', 'drawn:' .. chat, 'owned:' .. owner}) do
        call('ZREM', key, id)
    end
end

local function create(id, chat, place, revision, session, owner, updated)
    call('HSET', of(id), 'chat', chat, 'place', place, 'revision', revision, 'session', session,
        'owner', owner, 'updated', updated)
    index(id)
end

local function enqueue(id, request, cancels, at)
    local number = next_number()
    call('HSET', of(id, 'inbox'), number, request)
    call('ZADD', 'waiting', at, number .. '/' .. id)
    if cancels then call('SADD', of(id, 'cancels'), number) end
end

local function dequeue(id, number)
    call('HDEL', of(id, 'inbox'), number)
    call('SREM', of(id, 'cancels'), number)
    call('ZREM', 'waiting', number .. '/' .. id)
end

local function put_aside(id, failure)
    local number = next_number()
    call('HSET', of(id, 'aside'), number, failure)
    call('ZADD', 'aside', number, number .. '/' .. id)
end

function op.discard(id, number)
    call('ZREM', 'aside', number .. '/' .. id)
    return call('HDEL', of(id, 'aside'), number)
end

function op.set_alias(chat, alias, id)
    if exists(id) then
        call('HSET', 'aliases:' .. chat, alias, id)
        call('SADD', of(id, 'aliases'), chat .. '\n' .. alias)
    end
end

-- Those that no other conversation has taken over, as chat and alias.
local function aliases_of(id)
    local own = {}
    for _, entry in ipairs(call('SMEMBERS', of(id, 'aliases'))) do
        local chat, alias = string.match(entry, '^(.-)\n(.*)$')
        if call('HGET', 'aliases:' .. chat, alias) == id then own[#own + 1] = {chat, alias} end
    end
    return own
end

local function uncache(key)
    local size = call('HSTRLEN', 'cache', key)
    call('ZREM', 'cache:expiry', key)
    if call('HDEL', 'cache', key) == 1 then call('DECRBY', 'cache:size', size) end
end

local function erase(id)
    for _, key in ipairs(call('SMEMBERS', of(id, 'cached'))) do uncache(key) end
    for _, number in ipairs(call('HKEYS', of(id, 'aside'))) do op.discard(id, number) end
    for _, own in ipairs(aliases_of(id)) do call('HDEL', 'aliases:' .. own[1], own[2]) end
    for _, part in ipairs({'blobs', 'receipts', 'cached', 'aliases'}) do call('DEL', of(id, part)) end
end
