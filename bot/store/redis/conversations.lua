-- The operations of `Store`. What the layout's file defines is in scope.

function op.accept(id, chat, place, key, request, cancels, max_queued, ...)
    if call('ZSCORE', 'seen', key) then return 'duplicate' end
    if cancels == '0' and call('HLEN', of(id, 'inbox')) >= tonumber(max_queued) then
        return 'full'
    end
    call('ZADD', 'seen', time(), key)
    if not exists(id) then create(id, chat, place, 0, '', '', time()) end
    enqueue(id, request, cancels == '1', time())
    index_work(id)
    for _, alias in ipairs({...}) do op.set_alias(chat, alias, id) end
    return 'accepted'
end

-- Not a plain read: in another format, a miss would have the message acknowledged and dropped.
function op.find(chat, alias)
    return call('HGET', 'aliases:' .. chat, alias)
end

function op.posting_in(chat)
    for _, id in ipairs(call('ZRANGE', 'posting', 0, -1)) do
        if call('HGET', of(id), 'chat') == chat then return id end
    end
end

local function change_place(id, changes)
    local place = cjson.decode(call('HGET', of(id), 'place'))
    for name, value in pairs(changes) do place[name] = value end
    call('HSET', of(id), 'place', cjson.encode(place))
end

function op.move_chat(old, new, old_id, new_id, moved_from)
    call('HSET', 'settings:' .. new, moved_from, old_id)
    local settings = call('HGETALL', 'settings:' .. old)
    for i = 1, #settings, 2 do call('HSETNX', 'settings:' .. new, settings[i], settings[i + 1]) end
    for _, id in ipairs(call('SMEMBERS', 'chat:' .. old)) do
        unindex(id)
        call('HSET', of(id), 'chat', new)
        change_place(id, {chat = new_id, thread = ''})
        call('DEL', of(id, 'receipts'))
        index(id)
    end
    call('DEL', 'aliases:' .. old)
    call('DEL', 'settings:' .. old)
end

function op.load(id)
    return exists(id) and {id, unpack(call('HMGET', of(id), 'place', 'revision', 'session'))}
end

function op.latest(key, count)
    local found = {}
    for i, id in ipairs(call('ZRANGE', key, '+inf', '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, count)) do
        found[i] = op.load(id)
    end
    return found
end

function op.inbox(id, only_cancels)
    local found = {}
    local numbers = only_cancels == '1' and call('SMEMBERS', of(id, 'cancels'))
    for i, number in ipairs(numbers or call('HKEYS', of(id, 'inbox'))) do
        found[i] = {tonumber(number), call('HGET', of(id, 'inbox'), number)}
    end
    return found
end

function op.attempt(id, token)
    if exists(id) then call('SADD', of(id, 'attempts'), token) end
    return call('SCARD', of(id, 'attempts'))
end

function op.withdraw(id, token)
    call('SREM', of(id, 'attempts'), token)
end

-- `...` holds the blobs' contents, which JSON cannot.
function op.commit(id, revision, changes, ...)
    if call('HGET', of(id), 'revision') ~= revision then return 0 end
    changes = cjson.decode(changes)
    call('HINCRBY', of(id), 'revision', 1)
    unindex(id)
    call('HSET', of(id), 'updated', time())
    for name, value in pairs(changes.fields) do call('HSET', of(id), name, value) end
    index(id)
    call('DEL', of(id, 'attempts'))
    if changes.erase then erase(id) end
    if changes.failure ~= '' then put_aside(id, changes.failure) end
    for _, number in ipairs(changes.consumed) do dequeue(id, number) end
    for i, content in ipairs({...}) do call('HSET', of(id, 'blobs'), changes.blobs[i], content) end
    for _, post in ipairs(changes.outbox) do call('HSET', of(id, 'outbox'), next_number(), post) end
    local settings = 'settings:' .. changes.chat
    for name, value in pairs(changes.chat_values) do
        if value == cjson.null then
            call('HDEL', settings, name)
        else
            call('HSET', settings, name, value)
        end
    end
    index_work(id)
    return 1
end

function op.next_outgoing(id)
    local number = first_post(id)
    return number and {tonumber(number), call('HGET', of(id, 'outbox'), number)}
end

function op.delivered(id, number, message_id, receipt, root)
    if call('HDEL', of(id, 'outbox'), number) == 1 then call('DEL', of(id, 'attempts')) end
    index_work(id)
    if message_id == '' or not exists(id) then return end
    op.set_alias(call('HGET', of(id), 'chat'), message_id, id)
    -- The call is repeated if its answer was lost.
    if receipt ~= '' and receipt ~= call('LINDEX', of(id, 'receipts'), -1) then
        call('RPUSH', of(id, 'receipts'), receipt)
    end
    if root == '1' then change_place(id, {thread = message_id, fallback = ''}) end
end

function op.drop_receipts(id, tag)
    for _, receipt in ipairs(call('LRANGE', of(id, 'receipts'), 0, -1)) do
        if cjson.decode(receipt).tag == tag then call('LREM', of(id, 'receipts'), 0, receipt) end
    end
end

function op.put_blob(id, key, content, beside)
    if exists(id) and (beside == '' or call('HEXISTS', of(id, 'blobs'), beside) == 1) then
        call('HSET', of(id, 'blobs'), key, content)
    end
end

function op.count_event(counter, event, at, window)
    call('ZADD', 'counted:' .. counter, at, event)
    call('ZADD', 'counters', 'GT', at, counter)
    call('ZREMRANGEBYSCORE', 'counted:' .. counter, '-inf', time(-window))
end

function op.admit(counter, event, limit, window)
    local key, since = 'counted:' .. counter, time(-window)
    local counted = tonumber(call('ZSCORE', key, event) or 0) > tonumber(since)
    if not counted and call('ZCOUNT', key, since, '+inf') >= tonumber(limit) then return 0 end
    op.count_event(counter, event, time(), window)
    return 1
end

function op.admitted(window)
    local found, since = {}, time(-window)
    for i, counter in ipairs(call('ZRANGE', 'counters', since, '+inf', 'BYSCORE')) do
        found[i] = {counter, call('ZCOUNT', 'counted:' .. counter, since, '+inf')}
    end
    return found
end

function op.book_post(chat, interval)
    local now = tonumber(time())
    local wait = math.max(tonumber(call('GET', 'pace:' .. chat) or 0) - now, 0) + interval
    call('SET', 'pace:' .. chat, time(wait), 'PX', math.ceil(wait * 1000))
    return tostring(wait)
end

function op.delete(id)
    if not exists(id) then return end
    unindex(id)
    erase(id)
    for _, number in ipairs(call('HKEYS', of(id, 'inbox'))) do dequeue(id, number) end
    for _, part in ipairs({'outbox', 'attempts'}) do call('DEL', of(id, part)) end
    call('DEL', of(id))
    index_work(id)
end

-- The sweeps take a batch at a time, since Redis does nothing else while a script runs.
local BATCH = 100

local function older(key, before, skip)
    return call('ZRANGE', key, '-inf', '(' .. before, 'BYSCORE', 'LIMIT', skip or 0, BATCH)
end

-- Gives how many are spared so far, or nothing at the end.
function op.sweep_conversations(kind, before, spared)
    local idle = older('used:' .. kind, before, spared)
    for _, id in ipairs(idle) do
        if call('SISMEMBER', 'unfinished', id) == 1 then spared = spared + 1 else op.delete(id) end
    end
    return #idle == BATCH and tonumber(spared)
end

-- Says whether there is more.
function op.sweep_expired(duplicate_window, rate_window)
    local seen, counters = older('seen', time(-duplicate_window)), older('counters', time(-rate_window))
    local cached = older('cache:expiry', time())
    for _, key in ipairs(seen) do call('ZREM', 'seen', key) end
    for _, key in ipairs(cached) do uncache(key) end
    for _, counter in ipairs(counters) do
        call('ZREM', 'counters', counter)
        call('DEL', 'counted:' .. counter)
    end
    return math.max(#seen, #counters, #cached) == BATCH
end

function op.sweep_values(space)
    local expired = older('expiry:' .. space, time())
    for _, key in ipairs(expired) do op.take(space, key) end
    return #expired == BATCH
end

function op.backlog()
    local posts, oldest = 0, call('ZRANGE', 'waiting', 0, 0, 'WITHSCORES')[2]
    for _, id in ipairs(call('ZRANGE', 'posting', 0, -1)) do
        posts = posts + call('HLEN', of(id, 'outbox'))
    end
    local age = oldest and time() - oldest or 0
    return {call('ZCARD', 'waiting'), tostring(age), posts, call('ZCARD', 'aside')}
end

function op.set_aside(count)
    local found = {}
    for i, entry in ipairs(call('ZRANGE', 'aside', '+inf', 0, 'BYSCORE', 'REV', 'LIMIT', 0, count)) do
        local number, id = string.match(entry, '^(%d+)/(.*)$')
        found[i] = {id, tonumber(number), call('HGET', of(id, 'aside'), number)}
    end
    return found
end

function op.retry(id, number, request, post)
    if call('HEXISTS', of(id, 'aside'), number) == 0 then return 0 end
    if request ~= '' then enqueue(id, request, false, time()) end
    if post ~= '' then call('HSET', of(id, 'outbox'), next_number(), post) end
    index_work(id)
    return op.discard(id, number)
end

function op.dump(id)
    if not exists(id) then return end
    local inbox = op.inbox(id)
    for _, queued in ipairs(inbox) do
        queued[3] = call('SISMEMBER', of(id, 'cancels'), queued[1])
        queued[4] = call('ZSCORE', 'waiting', string.format('%d/%s', queued[1], id))
    end
    return {
        call('HMGET', of(id), 'place', 'revision', 'session', 'owner', 'updated'),
        inbox,
        call('HGETALL', of(id, 'outbox')),
        call('HGETALL', of(id, 'aside')),
        call('LRANGE', of(id, 'receipts'), 0, -1),
        aliases_of(id),
        call('HGETALL', of(id, 'blobs')),
    }
end

-- All but the blobs.
function op.restore(chat, updated, saved)
    local c = cjson.decode(saved)
    create(c.id, chat, c.place, c.revision, c.session, c.owner, updated)
    for _, queued in ipairs(c.inbox) do enqueue(c.id, queued.request, queued.cancels, queued.at) end
    for _, post in ipairs(c.outbox) do call('HSET', of(c.id, 'outbox'), next_number(), post) end
    for _, failure in ipairs(c.set_aside) do put_aside(c.id, failure) end
    for _, receipt in ipairs(c.receipts) do call('RPUSH', of(c.id, 'receipts'), receipt) end
    for _, own in ipairs(c.aliases) do op.set_alias(own[1], own[2], c.id) end
    index_work(c.id)
end
