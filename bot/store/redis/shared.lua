-- The operations of `Shared`. What the layout's file defines is in scope.

local function expired(index_key, key)
    local expiry = call('ZSCORE', index_key, key)
    return expiry and tonumber(expiry) <= tonumber(time())
end

function op.get(space, key)
    return not expired('expiry:' .. space, key) and call('HGET', 'values:' .. space, key)
end

function op.put(space, key, value, seconds)
    call('HSET', 'values:' .. space, key, value)
    call('SADD', 'spaces', space)
    if seconds then
        call('ZADD', 'expiry:' .. space, time(seconds), key)
    else
        call('ZREM', 'expiry:' .. space, key)
    end
end

function op.take(space, key)
    local value = op.get(space, key)
    call('HDEL', 'values:' .. space, key)
    call('ZREM', 'expiry:' .. space, key)
    if call('EXISTS', 'values:' .. space) == 0 then call('SREM', 'spaces', space) end
    return value
end

function op.swap(space, key, old, new)
    if op.get(space, key) ~= old then return 0 end
    if new then op.put(space, key, new) else op.take(space, key) end
    return 1
end

-- Key, value and, if there is one, expiry.
function op.items(space)
    local found = {}
    for _, key in ipairs(call('HKEYS', 'values:' .. space)) do
        local value = op.get(space, key)
        if value then found[#found + 1] = {key, value, call('ZSCORE', 'expiry:' .. space, key)} end
    end
    return found
end

function op.claim(space, key, holder, seconds)
    if (op.get(space, key) or holder) ~= holder then return 0 end
    op.put(space, key, holder, seconds)
    return 1
end

function op.add(space, key, amount, seconds)
    if not op.get(space, key) then op.put(space, key, 0, seconds) end
    return call('HINCRBY', 'values:' .. space, key, amount)
end

function op.append(name, keep, entries)
    entries = cjson.decode(entries)
    if #entries == 0 then return end
    call('HINCRBY', 'lists', name, #entries)
    for _, entry in ipairs(entries) do call('RPUSH', 'list:' .. name, entry) end
    call('LTRIM', 'list:' .. name, -keep, -1)
end

-- The last entry's number, and the entries.
function op.entries(name, after)
    local last = tonumber(call('HGET', 'lists', name) or 0)
    local new = last - after
    return {last, new > 0 and call('LRANGE', 'list:' .. name, -new, -1) or {}}
end

local function note_user(key, id)
    if exists(id) then call('SADD', of(id, 'cached'), key) end
end

function op.cached(key, id)
    local content = not expired('cache:expiry', key) and call('HGET', 'cache', key)
    if content then note_user(key, id) end
    return content
end

function op.cache(key, content, id, seconds, count, size)
    call('INCRBY', 'cache:size', #content - call('HSTRLEN', 'cache', key))
    call('HSET', 'cache', key, content)
    call('ZADD', 'cache:expiry', time(seconds), key)
    note_user(key, id)
    while call('HLEN', 'cache') > tonumber(count)
        or tonumber(call('GET', 'cache:size')) > tonumber(size) do
        uncache(call('ZRANGE', 'cache:expiry', 0, 0)[1])
    end
end
