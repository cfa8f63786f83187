-- The 2D peer. Usage: love . sprites|loop BALLS.csv FRAMES; prints the median frame in ms.
local WIDTH, HEIGHT, STEP = 1920, 1080, 1 / 60
local graphics = love.graphics

local function read_balls(path)
    local balls = {x = {}, y = {}, vx = {}, vy = {}, count = 0}
    for line in io.lines(path) do
        local x, y, radius, vx, vy = line:match("([^,]+),([^,]+),([^,]+),([^,]+),([^,]+)")
        if tonumber(x) then
            local i = balls.count + 1
            balls.x[i], balls.y[i] = tonumber(x), tonumber(y)
            balls.vx[i], balls.vy[i] = tonumber(vx), tonumber(vy)
            balls.radius, balls.count = tonumber(radius), i
        end
    end
    return balls
end

local function move(position, velocity, count, wall)
    for i = 1, count do
        local p = position[i] + velocity[i] * STEP
        if p < 0 or p > wall then
            p, velocity[i] = p < 0 and -p or 2 * wall - p, -velocity[i]
        end
        position[i] = p
    end
end

-- One batch of blurred sprites, four radii wide, into a canvas that a shader then thresholds.
local function sprites(balls, target)
    local side = 64
    local pixels = love.image.newImageData(side, side)
    pixels:mapPixel(function(x, y)
        local q2 = ((x + 0.5) / side * 2 - 1) ^ 2 + ((y + 0.5) / side * 2 - 1) ^ 2
        return 1, 1, 1, math.max(0, 1 - q2) ^ 3
    end)
    local batch = graphics.newSpriteBatch(graphics.newImage(pixels), balls.count, "stream")
    local field = graphics.newCanvas(WIDTH, HEIGHT)
    local threshold = graphics.newShader([[
        vec4 effect(vec4 color, Image field, vec2 uv, vec2 pixel) {
            return vec4(vec3(0.2, 0.6, 1.0) * step(0.42, Texel(field, uv).a), 1.0);
        }]])
    local scale = 4 * balls.radius / side
    return function()
        batch:clear()
        for i = 1, balls.count do
            batch:add(balls.x[i], balls.y[i], 0, scale, scale, side / 2, side / 2)
        end
        graphics.setCanvas(field)
        graphics.clear(0, 0, 0, 0)
        graphics.setBlendMode("alpha")
        graphics.draw(batch)
        graphics.setCanvas(target)
        graphics.setBlendMode("replace", "premultiplied")
        graphics.setShader(threshold)
        graphics.draw(field)
    end
end

-- A pixel shader that sums r^2 / d^2 over a uniform array.
local function loop(balls, target)
    local shader = graphics.newShader(([[
        uniform vec3 balls[%d];
        vec4 effect(vec4 color, Image unused, vec2 uv, vec2 pixel) {
            float sum = 0.0;
            for (int i = 0; i < %d; i++) {
                vec2 d = pixel - balls[i].xy;
                sum += balls[i].z / dot(d, d);
            }
            return vec4(vec3(0.2, 0.6, 1.0) * step(1.0, sum), 1.0);
        }]]):format(balls.count, balls.count))
    local uniforms = {}
    for i = 1, balls.count do uniforms[i] = {0, 0, balls.radius ^ 2} end
    return function()
        for i = 1, balls.count do uniforms[i][1], uniforms[i][2] = balls.x[i], balls.y[i] end
        shader:send("balls", unpack(uniforms))
        graphics.setCanvas(target)
        graphics.setBlendMode("replace", "premultiplied")
        graphics.setShader(shader)
        graphics.rectangle("fill", 0, 0, WIDTH, HEIGHT)
    end
end

function love.errorhandler(message)
    io.stderr:write(message, "\n")
    os.exit(1)
end

function love.load(arguments)
    local balls = read_balls(arguments[2])
    local target = graphics.newCanvas(WIDTH, HEIGHT)
    local draw = ({sprites = sprites, loop = loop})[arguments[1]](balls, target)
    local times = {}
    for frame = -1, tonumber(arguments[3]) do
        local start = love.timer.getTime()
        move(balls.x, balls.vx, balls.count, WIDTH)
        move(balls.y, balls.vy, balls.count, HEIGHT)
        draw()
        graphics.setShader()
        graphics.setCanvas()
        target:newImageData(1, 1, 0, 0, 1, 1) -- reading a pixel waits for the frame
        if frame > 0 then times[frame] = (love.timer.getTime() - start) * 1000 end
    end
    table.sort(times)
    print(times[math.ceil(#times / 2)])
    love.event.quit()
end
